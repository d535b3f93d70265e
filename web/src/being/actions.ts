// The pixel world's actions, and their keyboard shortcuts.
import { send } from "../net/connection";
import { PRESENT_SHORTCUT, presenting } from "../present/Presentation";
import { jumpBack, step, togglePause } from "../timeline/time";
import type { Shortcut } from "../widgets/shortcuts";
import { inspecting, showView } from "./panels/view";
import { autonomy, gait, name, openDialog } from "./state";
import { worldSize } from "./world/assets";
import { LAYERS, toggleLayer } from "./world/layers";

const HEAT = { celsius: 60, seconds: 1.5 };

export const feed = () => send({ type: "Feed" });
export const goTo = (x: number) => send({ type: "SendTo", x, run: gait.value === "run" });
export const goLeft = () => goTo(0);
export const goRight = () => goTo(worldSize.value.width - 1);
export const stop = () => send({ type: "SendTo", x: null });
export const toggleAutonomy = () => send({ type: "SetAutonomy", on: !autonomy.value });

export function poke(): void {
  if (name.value) send({ type: "Inject", who: name.value, stimulus: "touch" });
}

export function heat(): void {
  if (name.value)
    send({ type: "Inject", who: name.value, stimulus: "heat", amount: HEAT.celsius, seconds: HEAT.seconds });
}

export function stepBeat(): void {
  send({ type: "StepBeat" });
  showView("Beat");
}

export function talk(): void {
  showView("Talk");
  // Focus the input as soon as it is rendered, or the next key would be taken as a shortcut.
  queueMicrotask(() => document.querySelector<HTMLElement>(".chat input")?.focus());
}

export function toggleInspecting(): void {
  inspecting.value = !inspecting.value;
}

function toggleGait(): void {
  gait.value = gait.value === "walk" ? "run" : "walk";
}

function dismiss(): void {
  if (presenting.value) presenting.value = false;
  else inspecting.value = false;
}

export const BEING_SHORTCUTS: Shortcut[] = [
  { key: "F", does: "Feed", act: feed },
  { key: "A", does: "Go left", act: goLeft },
  { key: "S", does: "Stop", act: stop },
  { key: "D", does: "Go right", act: goRight },
  { key: "R", does: "Walk or run next time", act: toggleGait },
  { key: "K", does: "Poke", act: poke },
  { key: "H", does: "Heat", act: heat },
  { key: "U", does: "Autonomy on or off", act: toggleAutonomy },
  { key: "L", does: "Scenarios", act: () => openDialog("scenarios") },
  { key: "T", does: "Talk", act: talk },
];

export const LAYER_SHORTCUTS: Shortcut[] = LAYERS.map((layer, index) => ({
  key: String(index + 1),
  does: layer,
  act: () => toggleLayer(layer),
}));

export const PAGE_SHORTCUTS: Shortcut[] = [
  { key: "Space", does: "Pause, or play on", act: togglePause },
  { key: "B", does: "Step one beat", act: stepBeat, repeats: true },
  { key: ".", does: "Step one frame", act: step, repeats: true },
  { key: ",", does: "Go back a little", act: jumpBack },
  { key: "I", does: "Inspector", act: toggleInspecting },
  PRESENT_SHORTCUT,
  { key: "?", does: "Help", act: () => openDialog("help") },
  { key: "Esc", does: "Close", act: dismiss },
];
