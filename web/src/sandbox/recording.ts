// The run so far, as a file for `lodur replay`.
import { bytesOf } from "../link/bytes";
import { on, send } from "../link/link";

const KEPT_MS = 60_000; // for the browser to start on it

export const saveRecording = () => send({ type: "SaveRecording" });

on("Download", ({ name, content }) => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytesOf(content) as BlobPart], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
});
