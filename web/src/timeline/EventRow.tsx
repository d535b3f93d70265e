import { type ReadonlySignal, useComputed } from "@preact/signals";
import { send } from "../net/connection";
import { clockTime } from "../widgets/words";
import { clock, colourOf, type Entry } from "./time";

/** Counts the entries, in time order, that the clock has passed and that are too old to scrub to. */
export function useScrubRange(entries: ReadonlySignal<Entry[]>): { past: number; lost: number } {
  // Counts, so that a list is redrawn when the clock passes an entry, and not on every tick.
  const past = useComputed(() => {
    const { time = 0, latest = 0 } = clock.value ?? {};
    return entries.value.filter((each) => time >= latest || each.time <= time + 0.01).length;
  }).value;
  const lost = useComputed(() => entries.value.filter(({ time }) => time < (clock.value?.earliest ?? 0)).length).value;
  return { past, lost };
}

export function EventRow({ entry, ahead, kept }: { entry: Entry; ahead: boolean; kept: boolean }) {
  const source = entry.source ? ` (${entry.source.replaceAll("_", " ")})` : "";
  return (
    <li class={ahead ? "ahead" : ""} data-kind={entry.kind}>
      <button
        type="button"
        disabled={!kept}
        title={`${entry.caption}${source}. ${kept ? "Click to go back to it" : "Too long ago to go back to"}`}
        onClick={() => send({ type: "Scrub", time: entry.time })}
      >
        <span class="figure">{clockTime(entry.time)}</span>
        <i class="dot" style={{ background: colourOf(entry) }} />
        <span>{entry.caption}</span>
      </button>
    </li>
  );
}
