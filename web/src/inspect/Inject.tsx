import { useComputed } from "@preact/signals";
import { useState } from "preact/hooks";
import { send, sendThrottled } from "../net/connection";
import { Choice } from "../widgets/Choice";
import { Slider } from "../widgets/Slider";
import { inWords } from "../widgets/words";
import { inspection, vocabulary } from "./watch";

const TREATMENTS = ["tourniquet", "painkiller", "adrenaline", "blood", "food", "heal"] as const;

export function Inject({ who }: { who: string }) {
  return (
    <>
      <h3>A stimulus</h3>
      <Stimulus who={who} />
      <h3>A treatment</h3>
      <div class="treatments">
        {TREATMENTS.map((treatment) => (
          <button key={treatment} type="button" class="button" onClick={() => send({ type: "Treat", who, treatment })}>
            {inWords(treatment)}
          </button>
        ))}
      </div>
      <h3>A variable</h3>
      <Variable who={who} />
    </>
  );
}

function Stimulus({ who }: { who: string }) {
  const [name, setName] = useState("heat");
  const [region, setRegion] = useState("hand_r");
  const [amounts, setAmounts] = useState<Record<string, number>>({});
  const [seconds, setSeconds] = useState(0);
  const { stimulus_kinds: kinds = [], stimuli: named = [], regions = [] } = vocabulary.value ?? {};
  const options = kinds.flatMap((each) => (each.takes_name ? named : [each.name]));
  const kind = kinds.find((each) => (each.takes_name ? named.includes(name) : each.name === name));
  const stimulus = kind?.name ?? name;
  const scale = kind?.amount;
  const amount = amounts[stimulus] ?? scale?.usual ?? 1;
  const inject = () => send({ type: "Inject", who, stimulus, name, region, amount, seconds: seconds || null });
  return (
    <>
      <Choice label="Stimulus" value={name} options={options} onChange={setName} />
      <Choice label="Region" value={region} options={regions} onChange={setRegion} />
      {scale && (
        <Slider
          key={stimulus}
          {...scale}
          value={amount}
          onChange={(value) => setAmounts({ ...amounts, [stimulus]: value })}
        />
      )}
      <Slider label="Duration, s" value={seconds} high={60} onChange={setSeconds} />
      <button type="button" class="button primary wide" onClick={inject}>
        Inject
      </button>
    </>
  );
}

function Variable({ who }: { who: string }) {
  const [variable, setVariable] = useState("blood");
  const names = useComputed(() => inspection.value?.variables.map(({ name }) => name).join(" ") ?? "").value;
  const words = (name: string) => name.split(".").map(inWords).join(": ");
  return (
    <>
      <Choice label="Variable" value={variable} options={names.split(" ")} words={words} onChange={setVariable} />
      <Value key={variable} who={who} variable={variable} />
    </>
  );
}

function Value({ who, variable }: { who: string; variable: string }) {
  const state = inspection.value?.variables.find(({ name }) => name === variable);
  if (!state) return null;
  const change = (value: number, gesture: number) =>
    sendThrottled({ type: "SetVariable", who, variable, value, gesture });
  return <Slider label="Value" value={state.value} low={state.low} high={state.high} onChange={change} />;
}
