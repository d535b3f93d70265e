import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { send, sendThrottled } from "../net/connection";
import type { ParameterInfo } from "../protocol.gen";
import { Button } from "../widgets/Button";
import { Choice } from "../widgets/Choice";
import { compact } from "../widgets/numbers";
import { newGesture, Slider } from "../widgets/Slider";
import { clamp, inWords, withUnit } from "../widgets/words";
import { tuning, vocabulary } from "./watch";

const IN_PROPORTION = "all,_in_proportion";
const ALIKE = "all,_to_one_value";
const LARGEST_SCALE = 4;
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
      <Parameter key={who} who={who} info={RESOLVE} />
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
            {open && inLayer.map((info) => <Parameter key={who + info.name} who={who} info={info} />)}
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
  const [chosen, choose] = useState<string | null>(null);
  const [resets, setResets] = useState(0);
  const values = tuning.value?.values[info.name];
  const usual = tuning.value?.usual[info.name];
  const unscaled = useUnscaled(values ?? []);
  if (!values || !usual) return null;
  const { name, labels, low, high } = info;
  const label = withUnit(name);
  const isChanged = tuning.value?.changed.includes(name);
  const wholes = isMixed(unscaled) ? [IN_PROPORTION, ALIKE] : [ALIKE];
  const options = [...wholes, ...labels];
  const part = chosen !== null && options.includes(chosen) ? chosen : (wholes[0] ?? ALIKE);
  const index = Math.max(labels.indexOf(part), 0);
  const tune = (value: number | number[], gesture: number) =>
    sendThrottled({ type: "Tune", who, parameter: name, value, label: labels.includes(part) ? part : null, gesture });
  const reset = () => {
    send({ type: "Tune", who, parameter: name, value: labels.length ? usual : (usual[0] ?? 0), gesture: newGesture() });
    setResets(resets + 1);
  };
  const key = `${part} ${resets}`; // a new slider forgets what was typed and refused
  return (
    <div class={isChanged ? "parameter changed" : "parameter"}>
      {part === IN_PROPORTION ? (
        <Slider
          key={key}
          label={`${label} ×`}
          value={scaleOf(values, unscaled)}
          {...scaleLimits(unscaled, info)}
          onChange={(scale, gesture) =>
            tune(
              unscaled.map((value) => clamp(value * scale, low, high)),
              gesture,
            )
          }
        />
      ) : (
        <Slider key={key} {...{ label, low, high }} value={values[index] ?? 0} usual={usual[index]} onChange={tune} />
      )}
      {labels.length > 0 && <Choice label="Applies to" value={part} options={options} onChange={choose} />}
      <div class="about">
        <p class="empty">
          {isMixed(values) && <b>{`Mixed: ${compact(Math.min(...values))} to ${compact(Math.max(...values))}. `}</b>}
          {info.meaning}
        </p>
        <Button icon="restart" label={`Reset ${label}`} disabled={!isChanged} onClick={reset} />
      </div>
    </div>
  );
}

const isMixed = (values: number[]) => values.some((value) => value !== values[0]);

/** Returns what `values` are a multiple of. It is kept while they are scaled, so that even a scale of 0 loses nothing. */
function useUnscaled(values: number[]): number[] {
  const kept = useRef(values);
  const scale = scaleOf(values, kept.current);
  const isMultiple = (value: number, index: number) =>
    Math.abs(value - scale * (kept.current[index] ?? Number.NaN)) <= 1e-9 * Math.abs(value);
  if (!isMixed(kept.current) || !values.every(isMultiple)) kept.current = values;
  return kept.current;
}

function scaleOf(values: number[], unscaled: number[]): number {
  const index = unscaled.findIndex((value) => value !== 0);
  return (values[index] ?? 1) / (unscaled[index] ?? 1);
}

/** The scales at which every value stays within the parameter's limits. */
function scaleLimits(values: number[], { low, high }: ParameterInfo): { low: number; high: number } {
  const ranges = values.filter((value) => value !== 0).map((value) => [low / value, high / value]);
  return {
    low: Math.max(0, ...ranges.map((range) => Math.min(...range))),
    high: Math.min(LARGEST_SCALE, ...ranges.map((range) => Math.max(...range))),
  };
}
