// The pixel world's state from the server, and this tab's own choices.
import { computed, effect, signal } from "@preact/signals";
import { watched } from "../inspect/watch";
import { latest } from "../net/connection";

export const habitat = latest("Habitat");
/** Updated at most once an animation frame, so that a slow machine skips views and never falls behind. */
export const being = latest("Being", 1);
export const folderProblems = latest("FolderProblems");
export const ancestors = latest("Ancestors");

// A component that reads only these is not redrawn with every view.
export const name = computed(() => being.value?.name ?? null);
export const alive = computed(() => being.value?.alive ?? true);
export const autonomy = computed(() => being.value?.autonomy ?? false);
export const whatIf = computed(() => being.value?.what_if ?? null);
export const isReplay = computed(() => habitat.value?.is_replay ?? false);
export const trial = computed(() => habitat.value?.trials.find((each) => each.name === being.value?.trial) ?? null);

export const gait = signal<"walk" | "run">("walk");
export const dialog = signal<"scenarios" | "lives" | "help" | null>(null);

export function openDialog(wanted: typeof dialog.value): void {
  dialog.value = wanted;
}

effect(() => {
  watched.value = name.value;
});
