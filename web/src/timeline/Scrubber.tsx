import { eventKinds } from "../inspect/watch";
import { sendThrottled } from "../net/connection";
import { useHeld } from "../widgets/Slider";
import { clamp, clockTime } from "../widgets/words";
import { clock, colourOf, logEntries, timeScale } from "./time";

const KEY_STEP_S = 1;
const MAX_MARKS = 160;
const LANES: Lanes = [
  { name: "Senses", layer: "perception", kinds: ["world"] },
  { name: "Reflexes", layer: "reflex" },
  { name: "Will" },
];

/** A lane holds the library's events of one `layer`, and a world's own `kinds`. The last lane takes all the rest. */
export type Lanes = readonly { name: string; layer?: string; kinds?: readonly string[] }[];

export function Scrubber({ lanes = LANES }: { lanes?: Lanes }) {
  const laneOf = (kind: string) =>
    lanes.findIndex(
      ({ layer, kinds }, index) =>
        index === lanes.length - 1 || kinds?.includes(kind) || (layer && layer === eventKinds.value.get(kind)?.layer),
    );
  const { time, earliest, latest } = clock.value ?? { time: 0, earliest: 0, latest: 0 };
  const [shown, hold] = useHeld(time);
  const span = Math.max(latest - earliest, 1e-6);
  const shareAt = (moment: number) => clamp((moment - earliest) / span);
  const scrub = (wanted: number) => {
    const moment = clamp(wanted, earliest, latest);
    hold(moment);
    sendThrottled({ type: "Scrub", time: moment });
  };
  const stepWithArrows = (event: KeyboardEvent) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    scrub(shown + direction * KEY_STEP_S * timeScale.value);
  };
  const marks = logEntries.value.filter((each) => each.time >= earliest).slice(-MAX_MARKS);
  return (
    <div class="scrubber">
      <div class="lane-names" aria-hidden="true">
        {lanes.map(({ name }) => (
          <span key={name}>{name}</span>
        ))}
      </div>
      <div class="track">
        <svg aria-hidden="true">
          {marks.map((mark) => (
            <circle
              key={mark.id}
              cx={`${(shareAt(mark.time) * 100).toFixed(1)}%`}
              cy={`${((laneOf(mark.kind) + 0.5) / lanes.length) * 100}%`}
              r={mark.notable ? 4 : 2.5}
              fill={colourOf(mark)}
              opacity={mark.time > shown + 0.01 ? 0.3 : 1}
            />
          ))}
        </svg>
        <input
          type="range"
          aria-label="Scrub through time"
          aria-valuetext={clockTime(shown)}
          min={0}
          max={1}
          step="any"
          value={shareAt(shown)}
          onInput={({ currentTarget }) => scrub(earliest + currentTarget.valueAsNumber * span)}
          onKeyDown={stepWithArrows}
        />
      </div>
      <div class="scale">
        <span>{clockTime(earliest)}</span>
        <span>
          {latest - time > 0.05
            ? `${(latest - time).toFixed(1)} s back. Play to carry on from here`
            : "Drag to go back"}
        </span>
        <span>{clockTime(latest)}</span>
      </div>
    </div>
  );
}
