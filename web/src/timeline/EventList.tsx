import { useComputed, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { EventRow, useScrubRange } from "./EventRow";
import { logEntries } from "./time";

const MAX_LISTED = 120;

export function EventList() {
  const everything = useSignal(false);
  const listed = useComputed(() =>
    logEntries.value.filter((each) => everything.value || each.notable).slice(-MAX_LISTED),
  );
  const { past, lost } = useScrubRange(listed);

  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const element = list.current;
    const newest = element?.children[past - 1];
    if (element && newest instanceof HTMLElement && !element.matches(":hover, :has(:focus-visible)")) {
      element.scrollTop = newest.offsetTop + newest.offsetHeight - element.clientHeight;
    }
  }, [past, listed.value]);

  return (
    <div class="events">
      <header>
        <h3>Events</h3>
        <label>
          <input
            type="checkbox"
            checked={everything.value}
            onChange={() => {
              everything.value = !everything.value;
            }}
          />
          Minor ones too
        </label>
      </header>
      <ol ref={list} aria-label="Events">
        {listed.value.map((entry, index) => (
          <EventRow key={entry.id} entry={entry} ahead={index >= past} kept={index >= lost} />
        ))}
      </ol>
      {listed.value.length === 0 && <p class="empty">Nothing has happened yet.</p>}
    </div>
  );
}
