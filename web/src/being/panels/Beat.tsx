// What each of the seven stages changed in the beat that was stepped.
import { effect, signal } from "@preact/signals";
import { on } from "../../net/connection";
import type { BeatStages, Change } from "../../protocol.gen";
import { clockTime, inWords } from "../../widgets/words";
import { stepBeat } from "../actions";
import { name } from "../state";
import { variableInWords } from "../words";

const STAGES: Record<string, { job: string; tone: string }> = {
  terminal: { job: "is it still alive?", tone: "fatigue" },
  consume: { job: "every organ burns", tone: "strain" },
  stomach: { job: "food turns to glucose", tone: "glucose" },
  lung: { job: "a breath, if one is due", tone: "oxygen" },
  heart: { job: "supplies go round", tone: "pain" },
  deficit: { job: "what is still lacking", tone: "shock" },
  rate: { job: "how soon to beat again", tone: "good" },
};

const stepped = signal<BeatStages | null>(null);
on("BeatStages", (news) => {
  stepped.value = news;
});
effect(() => {
  if (name.value) stepped.value = null; // the stepped beat was another being's
});

export function Beat() {
  const stages = stepped.value?.stages ?? Object.keys(STAGES).map((stage) => ({ name: stage, changes: null }));
  return (
    <>
      <div class="row beat-heading">
        <button type="button" class="button primary" title="Step one beat (B)" onClick={stepBeat}>
          Next beat
        </button>
        <p class="empty">
          {stepped.value ? `The beat at ${clockTime(stepped.value.time)}` : "Pauses, and shows what one beat changes."}
        </p>
      </div>
      <ol class="layers stages" aria-label="Stages of the beat">
        {stages.map(({ name: stage, changes }, index) => {
          const { job = "", tone = "accent" } = STAGES[stage] ?? {};
          return (
            <li key={stage} style={{ "--tone": `var(--${tone})`, "--lit": changes?.length ? "100%" : "25%" }}>
              <h3>
                <span class="node">{index + 1}</span>
                {inWords(stage)} <small>{job}</small>
              </h3>
              {changes?.length === 0 && <p class="empty">No change.</p>}
              {changes?.map((change) => (
                <Changed key={change.variable} {...change} />
              ))}
            </li>
          );
        })}
      </ol>
    </>
  );
}

function Changed({ variable, before, after }: Change) {
  const by = Math.abs(after - before);
  return (
    <div class="change" title={`${variable}: ${before} to ${after}`}>
      <span>{variableInWords(variable)}</span>
      <span class="figure">
        {before.toFixed(4)} → {after.toFixed(4)}
      </span>
      <span class={`figure ${after > before ? "up" : "down"}`}>
        {after > before ? "+" : "−"}
        {by < 0.00005 ? by.toExponential(0) : by.toFixed(4)}
      </span>
    </div>
  );
}
