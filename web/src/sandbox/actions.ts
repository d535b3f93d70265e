// The sandbox's actions, and their keyboard shortcuts.
import { watched } from "../inspect/watch";
import { send } from "../net/connection";
import { PRESENT_SHORTCUT, presenting } from "../present/Presentation";
import { TIME_SHORTCUTS } from "../timeline/time";
import type { Shortcut } from "../widgets/shortcuts";
import { inWords } from "../widgets/words";
import { view } from "./Stage";
import {
  chooseTool,
  following,
  frame,
  isUnsaved,
  type Leaving,
  leaving,
  openDialog,
  scene,
  showBlood,
  steered,
  tool,
  turns,
} from "./state";
import { letGo, toggleSteering } from "./steering";
import { TOOL_NAMES, TOOLS } from "./tools";

const CLOSE_UP_M = 3.6;

/** Leaves the level for another, or starts it again. It asks first if that would discard unsaved changes. */
export function leaveFor(command: Leaving): void {
  leaving.value = command;
  openDialog(isUnsaved.value ? "unsaved" : null);
  if (!isUnsaved.value) send(command);
}

export const restart = () => leaveFor({ type: "Restart" });
export const undo = () => send({ type: "Undo" });
export const redo = () => send({ type: "Redo" });

export function toggleBlood(): void {
  showBlood.value = !showBlood.value;
}

export function toggleFollowing(): void {
  if (watched.value === null) inspectNext(1);
  following.value = watched.value !== null && !following.value;
  if (following.value && view) view.orbit.wanted.distance = Math.min(view.orbit.wanted.distance, CLOSE_UP_M);
}

export function inspectNext(step: 1 | -1): void {
  const names = frame.value?.puppets.map(({ name }) => name) ?? [];
  const now = watched.value === null ? (step > 0 ? -1 : 0) : names.indexOf(watched.value);
  watched.value = names.at((now + step) % names.length) ?? null;
}

function resetCamera(): void {
  following.value = false;
  if (scene.value) view?.aim(scene.value.camera);
}

function dismiss(): void {
  if (steered.value !== null) letGo();
  else if (presenting.value) presenting.value = false;
  else if (tool.value !== "grab") chooseTool("grab");
  else watched.value = null;
}

export const TOOL_SHORTCUTS: Shortcut[] = TOOL_NAMES.map((name) => ({
  key: TOOLS[name].key,
  does: inWords(name),
  act: () => chooseTool(name),
}));

export const SHORTCUTS: Shortcut[] = [
  ...TIME_SHORTCUTS,
  { key: "Ctrl+Z", does: "Undo", act: undo },
  { key: "Ctrl+Y", does: "Redo", act: redo },
  { key: "Ctrl+Shift+Z", does: "", act: redo },
  { key: "R", does: "Turn what is being placed", act: () => turns.value++, repeats: true },
  { key: "]", does: "Inspect the next puppet", act: () => inspectNext(1) },
  { key: "[", does: "Inspect the one before", act: () => inspectNext(-1) },
  { key: "F", does: "Follow it with the camera", act: toggleFollowing },
  { key: "G", does: "Steer it, or let go", act: toggleSteering },
  { key: "C", does: "Put the camera back", act: resetCamera },
  { key: "L", does: "Levels and scenarios", act: () => openDialog("levels") },
  { key: "Ctrl+S", does: "Save the level", act: () => openDialog("save") },
  { key: "B", does: "Blood on or off", act: toggleBlood },
  PRESENT_SHORTCUT,
  { key: "?", does: "Help", act: () => openDialog("help") },
  { key: "Esc", does: "Let go, put the tool down, or close", act: dismiss },
];
