// Which tab of the being's inspector is open.
import { signal } from "@preact/signals";

export const VIEWS = ["Organs", "Plots", "Beat", "Log", "Talk", "Nerves", "Inject", "Tune"] as const;
export type View = (typeof VIEWS)[number];

export const view = signal<View>("Organs");
/** Whether the player has opened the inspector, in a window too small to show it always. */
export const inspecting = signal(false);

export function showView(wanted: View): void {
  view.value = wanted;
  inspecting.value = true;
}
