// Prints, as one JSON object, the validator's errors for each file that is named.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

async function errorsOf(file) {
  const report = await validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
  return [file, report.issues.messages.filter((each) => each.severity === 0).slice(0, 5)];
}

Promise.all(process.argv.slice(2).map(errorsOf)).then((all) => console.log(JSON.stringify(Object.fromEntries(all))));
