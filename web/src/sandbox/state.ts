// The sandbox's state from the server, and this tab's own choices.
import { computed, effect, signal } from "@preact/signals";
import { watched } from "../inspect/watch";
import { latest, on } from "../net/connection";
import type { Launch, LoadLevel, Objective, Place, Restart } from "../protocol.gen";
import { preference } from "../widgets/preference";
import type { ToolName } from "./tools";

export const catalogue = latest("Catalogue");
export const scene = latest("Scene");
/** Throttled, for the panels. The 3D view subscribes to every frame. */
export const frame = latest("Frame", 50);
export const undoable = computed(() => frame.value?.undo ?? null);
export const redoable = computed(() => frame.value?.redo ?? null);
export const isUnsaved = computed(() => frame.value?.unsaved ?? false);
export const inScenario = computed(() => scene.value?.kind === "scenario");

export type Placing = Pick<Place, "what" | "kind">;
export type Leaving = LoadLevel | Launch | Restart;

export const tool = signal<ToolName | Placing>("grab");
export const strength = signal(0.5);
export const pull = signal(1);
export const goalKind = signal<Objective["kind"] | "fetch">("go_to");
/** The puppet that the Goal tool has picked. Picking one leaves the inspector shut, since that would cover the goal. */
export const goalPuppet = signal<string | null>(null);
/** The puppet that is marked in the scene, and that a goal would go to. */
export const chosenPuppet = computed(() => goalPuppet.value ?? watched.value);
export const posture = signal<NonNullable<Place["posture"]>>("stand");
/** The rotation of what is being placed, in eighths of a turn from facing the camera. */
export const turns = signal(0);
export const following = signal(false);
/** The puppet that this tab steers. */
export const steered = signal<string | null>(null);
export const dialog = signal<"levels" | "save" | "unsaved" | "import" | "help" | null>(null);
/** What the player asked for, while the page asks about unsaved changes. */
export const leaving = signal<Leaving>({ type: "Restart" });

export const showBlood = preference("blood", [true, false]);
export const quality = preference("quality", ["automatic", "best", "fastest"] as const);

export function openDialog(name: typeof dialog.value): void {
  dialog.value = name;
}

export function chooseTool(choice: ToolName | Placing): void {
  tool.value = choice;
}

on("Frame", ({ puppets }) => {
  if (watched.value !== null && !puppets.some(({ name }) => name === watched.value)) watched.value = null;
  if (!puppets.some(({ name }) => name === goalPuppet.value)) goalPuppet.value = null;
});

effect(() => {
  if (tool.value !== "goal" || watched.value !== null) goalPuppet.value = null;
});

effect(() => {
  if (watched.value === null) following.value = false;
  if (inScenario.value && typeof tool.value !== "string" && tool.value.what === "puppet") tool.value = "grab";
});

on("Catalogue", ({ sorts, objects }) => {
  const held = tool.value;
  if (typeof held !== "string" && !(held.what === "puppet" ? sorts : objects).some(({ name }) => name === held.kind))
    tool.value = "grab";
});
