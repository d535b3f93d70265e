import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { sendThrottled } from "../net/connection";
import type { ParameterInfo } from "../protocol.gen";
import { Choice } from "../widgets/Choice";
import { Slider } from "../widgets/Slider";
import { inWords, withUnit } from "../widgets/words";
import { tuning, vocabulary } from "./watch";

const EVERY_LABEL = "all";
const RESOLVE: ParameterInfo = {
  name: "resolve",
  layer: "trait",
  meaning: "How much it will bear for what it wants.",
  low: 0,
  high: 1,
  labels: [],
};

export function Tune({ who, children }: { who: string; children: ComponentChildren }) {
  const [search, setSearch] = useState("");
  const [opened, setOpened] = useState<string | null>(null);
  const parameters = (vocabulary.value?.parameters ?? []).filter(({ name }) => name !== RESOLVE.name);
  const wanted = search.trim().toLowerCase().replaceAll("_", " ");
  const found = parameters.filter((each) => `${inWords(each.name)} ${each.meaning}`.toLowerCase().includes(wanted));
  return (
    <div class="tune">
      <Parameter who={who} info={RESOLVE} />
      <input
        type="search"
        aria-label="Find a parameter"
        placeholder={`Find among ${parameters.length} parameters`}
        value={search}
        onInput={({ currentTarget }) => setSearch(currentTarget.value)}
      />
      {found.length === 0 && <p class="empty">No parameter matches.</p>}
      {[...new Set(found.map(({ layer }) => layer))].map((layer) => {
        const inLayer = found.filter((each) => each.layer === layer);
        const open = wanted !== "" || opened === layer;
        return (
          <section key={layer}>
            <button type="button" class="fold" aria-expanded={open} onClick={() => setOpened(open ? null : layer)}>
              {inWords(layer)} <span class="figure">{inLayer.length}</span>
            </button>
            {open && inLayer.map((info) => <Parameter key={info.name} who={who} info={info} />)}
          </section>
        );
      })}
      <footer>
        <p class="empty">{changesInWords(tuning.value?.changed ?? [])}</p>
        {children}
      </footer>
    </div>
  );
}

function changesInWords(changed: string[]): string {
  return changed.length ? `Changed: ${changed.map(withUnit).join(", ")}.` : "Changes act at once, on this one alone.";
}

function Parameter({ who, info }: { who: string; info: ParameterInfo }) {
  const [label, setLabel] = useState(EVERY_LABEL);
  const values = tuning.value?.values[info.name];
  if (!values) return null;
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const change = (value: number) =>
    sendThrottled({ type: "Tune", who, parameter: info.name, value, label: label === EVERY_LABEL ? null : label });
  return (
    <div class={tuning.value?.changed.includes(info.name) ? "parameter changed" : "parameter"}>
      <Slider
        key={label}
        label={withUnit(info.name)}
        value={values[info.labels.indexOf(label)] ?? mean}
        low={info.low}
        high={info.high}
        onChange={change}
      />
      {info.labels.length > 0 && (
        <Choice label="Applies to" value={label} options={[EVERY_LABEL, ...info.labels]} onChange={setLabel} />
      )}
      <p class="empty">{info.meaning}</p>
    </div>
  );
}
