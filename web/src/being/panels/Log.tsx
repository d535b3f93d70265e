// Every transition with its reason, newest first.
import { useComputed, useSignal } from "@preact/signals";
import { EventRow, useScrubRange } from "../../timeline/EventRow";
import { logEntries } from "../../timeline/time";
import { Choice } from "../../widgets/Choice";

const MAX_LISTED = 200;
const FILTERS = {
  everything: () => true,
  changes_of_state: (kind: string) => kind === "state",
  settings_and_scenarios: (kind: string) => kind === "player" || kind === "trial",
  the_body: (kind: string) => !["state", "player", "trial"].includes(kind),
};
type Filter = keyof typeof FILTERS;

export function Log() {
  const filter = useSignal<Filter>("everything");
  const listed = useComputed(() =>
    logEntries.value.filter(({ kind }) => FILTERS[filter.value](kind)).slice(-MAX_LISTED),
  );
  const { past, lost } = useScrubRange(listed);
  const choose = (wanted: Filter) => {
    filter.value = wanted;
  };
  return (
    <>
      <Choice label="Show" value={filter.value} options={Object.keys(FILTERS) as Filter[]} onChange={choose} />
      {listed.value.length === 0 && <p class="empty">Nothing yet.</p>}
      <ol class="log" aria-label="Log">
        {listed.value
          .map((entry, index) => <EventRow key={entry.id} entry={entry} ahead={index >= past} kept={index >= lost} />)
          .reverse()}
      </ol>
    </>
  );
}
