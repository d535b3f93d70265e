import { send } from "../net/connection";
import { Button } from "../widgets/Button";
import { clockTime } from "../widgets/words";
import { EventList } from "./EventList";
import { type Lanes, Scrubber } from "./Scrubber";
import { clock, jumpBack, paused, speed, step, togglePause } from "./time";

/** The playback controls, the scrubber and the list of events. */
export function Timeline({ speeds, lanes }: { speeds: readonly number[]; lanes?: Lanes }) {
  return (
    <section class="timeline panel" aria-label="Timeline">
      <div class="transport">
        <div class="row">
          <Button icon="back" label="Go back" shortcut="," onClick={jumpBack} />
          <Button
            class="primary"
            icon={paused.value ? "play" : "pause"}
            label={paused.value ? "Play" : "Pause"}
            shortcut="Space"
            onClick={togglePause}
          />
          <Button icon="step" label="Step" shortcut="." onClick={step} />
          <Now />
        </div>
        <fieldset class="segments" aria-label="Speed">
          {speeds.map((each) => (
            <button
              key={each}
              type="button"
              aria-pressed={each === speed.value}
              onClick={() => send({ type: "SetSpeed", speed: each })}
            >
              {each}×
            </button>
          ))}
        </fieldset>
      </div>
      <Scrubber lanes={lanes} />
      <EventList />
    </section>
  );
}

function Now() {
  return (
    <span class="now" role="timer" aria-label="Time">
      {clockTime(clock.value?.time ?? 0)}
    </span>
  );
}
