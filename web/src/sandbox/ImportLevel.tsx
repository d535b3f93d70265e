// Imports a level or a character from files that are dropped on the page, or chosen in a dialog.
import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { base64Of } from "../net/bytes";
import { request } from "../net/connection";
import type { Upload } from "../protocol.gen";
import { Dialog } from "../widgets/Dialog";
import { Problem } from "../widgets/request";
import { percent } from "../widgets/words";
import { leaveFor } from "./actions";
import { chooseTool, dialog, openDialog } from "./state";

// The server enforces these too. They are checked here so that a huge file is refused before it is read.
const MOST_MB = { level: 16, character: 32 };
const MOST_FILES = 256;
// These keep an upload within the server's limits on the size and the rate of commands.
const PIECE_BYTES = 45_000;
const PIECES_AT_ONCE = 32;
const REST_MS = 150;

const isCharacter = ({ name }: File) => /\.(glb|gltf|vrm)$/i.test(name);

const progress = signal<number | null>(null);
const problem = signal<string | null>(null);

async function importFiles(files: File[]): Promise<void> {
  if (files.length === 0 || progress.value !== null) return;
  openDialog("import");
  problem.value = null;
  progress.value = 0;
  try {
    // The server allows for a character's size once it has seen that file.
    await upload(files.toSorted((a, b) => Number(isCharacter(b)) - Number(isCharacter(a))));
    const { level, sort } = await request({ type: "Import" });
    if (level && dialog.value === "import") leaveFor({ type: "LoadLevel", name: level });
    if (sort && dialog.value === "import") {
      openDialog(null);
      chooseTool({ what: "puppet", kind: sort });
    }
  } catch (error) {
    problem.value = (error as Error).message;
  }
  progress.value = null;
}

async function upload(files: File[]): Promise<void> {
  const megabytes = files.reduce((sum, { size }) => sum + size, 0) / 2 ** 20;
  if (files.length > MOST_FILES) throw new Error(`That is ${files.length} files, and the most is ${MOST_FILES}.`);
  const most = files.some(isCharacter) ? MOST_MB.character : MOST_MB.level;
  if (megabytes > most) throw new Error(`That is ${Math.ceil(megabytes)} MB, and the most is ${most} MB.`);
  const twice = files.find(({ name }, index) => files.findIndex((other) => other.name === name) !== index);
  if (twice) throw new Error(`Two of the files are named ${twice.name}. Rename one of them.`);
  const pieces: Upload[] = [];
  for (const file of files) {
    const bytes = await read(file);
    for (let start = 0; start === 0 || start < bytes.length; start += PIECE_BYTES) {
      const content = base64Of(bytes.subarray(start, start + PIECE_BYTES));
      pieces.push({ type: "Upload", file: file.name, content, first: pieces.length === 0 });
    }
  }
  for (let start = 0; start < pieces.length; start += PIECES_AT_ONCE) {
    if (start > 0) await new Promise((resolve) => setTimeout(resolve, REST_MS));
    await request(...pieces.slice(start, start + PIECES_AT_ONCE));
    progress.value = Math.min((start + PIECES_AT_ONCE) / pieces.length, 1);
  }
}

async function read(file: File): Promise<Uint8Array> {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new Error(`${file.name} cannot be read. If it is a folder, drop the files in it, or a .zip of it.`);
  }
}

export function ImportLevel() {
  const close = () => {
    problem.value = null;
    openDialog(null);
  };
  const choose = (input: HTMLInputElement) => {
    importFiles([...(input.files ?? [])]);
    input.value = ""; // so that the same file can be chosen again once it is mended
  };
  return (
    <Dialog title="Import a level or a character" onClose={close} narrow>
      <p>
        Drop files anywhere on the page: a MuJoCo <b>.xml</b> file together with its meshes, textures and includes, a{" "}
        <b>.zip</b> of them, or a Lodur <b>.cc</b> store.
      </p>
      <p>
        A skinned humanoid becomes a new sort of puppet: a <b>.glb</b>, a <b>.vrm</b>, or a <b>.gltf</b> with its files.
      </p>
      <p class="empty">
        At most {MOST_FILES} files, each with a name of its own: {MOST_MB.level} MB for a level, and {MOST_MB.character}{" "}
        MB for a character. A level's textured surface is drawn in its texture's mean colour.
      </p>
      <input
        type="file"
        multiple
        aria-label="Files to import"
        onChange={({ currentTarget }) => choose(currentTarget)}
      />
      {progress.value !== null && (
        <p role="status">{progress.value < 1 ? `Sending… ${percent(progress.value)}` : "Importing…"}</p>
      )}
      <Problem text={problem.value} />
    </Dialog>
  );
}

/** Takes files that are dropped anywhere, which the browser would otherwise open in place of the page. */
export function DropZone() {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") importFiles([...event.dataTransfer.files]);
    };
    const stop = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, listener, stop);
    return () => stop.abort();
  }, []);
  return isOver ? <p class="drop-zone">Drop to import a level or a character</p> : null;
}
