import { Button } from "../widgets/Button";
import { inWords } from "../widgets/words";
import { feed, goLeft, goRight, heat, poke, stepBeat, stop, toggleAutonomy } from "./actions";
import { alive, autonomy, gait, isReplay, openDialog, trial } from "./state";

const GAITS = ["walk", "run"] as const;

export function ActionBar() {
  if (isReplay.value) {
    return (
      <section class="action-bar panel" aria-label="Actions">
        <p>A program is living this life. You can pause it, scrub it and inspect it.</p>
      </section>
    );
  }
  const disabled = !alive.value;
  return (
    <section class="action-bar panel" aria-label="Actions">
      <Button class="primary" icon="food" label="Feed" shortcut="F" showLabel disabled={disabled} onClick={feed} />
      <fieldset class="segments" aria-label="Gait">
        {GAITS.map((each) => (
          <button
            key={each}
            type="button"
            title={`Click in the world, and it will ${each} there (R)`}
            aria-pressed={each === gait.value}
            onClick={() => {
              gait.value = each;
            }}
          >
            {inWords(each)}
          </button>
        ))}
      </fieldset>
      <Button icon="left" label="Go left" shortcut="A" disabled={disabled} onClick={goLeft} />
      <Button icon="stop" label="Stop" shortcut="S" disabled={disabled} onClick={stop} />
      <Button icon="right" label="Go right" shortcut="D" disabled={disabled} onClick={goRight} />
      <span class="rule" />
      <Button class="minor" icon="poke" label="Poke" shortcut="K" showLabel disabled={disabled} onClick={poke} />
      <Button class="minor" icon="burn" label="Heat" shortcut="H" showLabel disabled={disabled} onClick={heat} />
      <Button
        icon="levels"
        label="Scenarios"
        shortcut="L"
        showLabel
        pressed={trial.value ? true : undefined}
        disabled={disabled}
        onClick={() => openDialog("scenarios")}
      />
      <Button class="minor" icon="pulse" label="Step one beat" shortcut="B" showLabel onClick={stepBeat} />
      <span class="spacer" />
      <button
        type="button"
        class="button switch"
        role="switch"
        disabled={disabled}
        aria-checked={autonomy.value}
        title="It looks for food when hungry, and sits when tired (U)"
        onClick={toggleAutonomy}
      >
        Autonomy
      </button>
    </section>
  );
}
