import { useState } from "preact/hooks";
import { Button } from "../widgets/Button";
import { preference } from "../widgets/preference";
import { inScenario, scene, steered } from "./state";

const FIRST_STEPS = "Drag the ground to look around. Press ? for help.";

const isNewcomer = preference("newcomer", [true, false]);

/** The level's hint. On a first visit it also explains the controls. */
export function Hint() {
  const [dismissed, setDismissed] = useState<string[]>([]);
  const { hint = "", description = "" } = scene.value ?? {};
  const text = inScenario.value ? `${description} ${hint}` : hint || description;
  if (!text || dismissed.includes(text) || steered.value !== null) return null;
  const dismiss = () => {
    isNewcomer.value = false;
    setDismissed([...dismissed, text]);
  };
  return (
    <aside class="hint panel" aria-label="Hint">
      <p>
        {text}
        {isNewcomer.value && <small>{FIRST_STEPS}</small>}
      </p>
      <Button icon="close" label="Hide the hint" onClick={dismiss} />
    </aside>
  );
}
