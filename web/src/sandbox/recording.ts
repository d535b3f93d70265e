// Downloads a recording of the run so far, for `lodur replay`, or its recent motion as glTF.
import { bytesOf } from "../net/bytes";
import { on, send } from "../net/connection";

const KEPT_MS = 60_000; // time for the browser to start the download

export const saveRecording = () => send({ type: "SaveRecording" });
export const savePerformance = () => send({ type: "SavePerformance" });

on("Download", ({ name, content }) => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytesOf(content) as BlobPart], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
});
