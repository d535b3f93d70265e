import { steered } from "./state";
import { crouching, hasGamepad, letGo, strafing, toggle } from "./steering";

const KEYS = { move: "W A S D", run: "Shift", look: "Drag", crouch: "Q", strafe: "E", letGo: "Esc" };
const PAD = { move: "Left stick", run: "Full tilt", look: "Right stick", crouch: "B", strafe: "LB", letGo: "Start" };

/** Says who is being steered, and how. */
export function SteeringHint() {
  if (steered.value === null) return null;
  const key = (action: keyof typeof KEYS) => (
    <kbd>{hasGamepad.value ? `${KEYS[action]} / ${PAD[action]}` : KEYS[action]}</kbd>
  );
  return (
    <aside class="steering panel" aria-label="Steering">
      <b>Steering {steered.value}</b>
      <span>{key("move")} Walk</span>
      <span>{key("run")} Run</span>
      <span>{key("look")} Look</span>
      <button type="button" aria-pressed={crouching.value} onClick={() => toggle(crouching)}>
        {key("crouch")} Crouch
      </button>
      <button type="button" aria-pressed={strafing.value} onClick={() => toggle(strafing)}>
        {key("strafe")} Strafe
      </button>
      <button type="button" onClick={letGo}>
        {key("letGo")} Let go
      </button>
    </aside>
  );
}
