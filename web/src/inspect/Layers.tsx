import type { Inspection } from "../protocol.gen";
import { Meter } from "../widgets/Meter";
import { clamp, inWords, percent } from "../widgets/words";

const ROLES: Record<string, { job: string; tone: string }> = {
  perception: { job: "what it feels", tone: "oxygen" },
  reflex: { job: "what it cannot help", tone: "strain" },
  drive: { job: "pain against will", tone: "pain" },
  behaviour: { job: "what it chooses", tone: "shock" },
  body: { job: "what its muscles do", tone: "good" },
};

/** The five layers as a chain, with each lit by its activity. */
export function Layers({ of }: { of: Inspection }) {
  return (
    <ol class="layers">
      {of.layers.map(({ name, activity, signals }, index) => {
        const { job = "", tone = "accent" } = ROLES[name] ?? {};
        return (
          <li key={name} style={{ "--tone": `var(--${tone})`, "--lit": percent(0.2 + 0.8 * clamp(activity) ** 0.5) }}>
            <h3>
              <span class="node">{index + 1}</span>
              {inWords(name)} <small>{job}</small>
            </h3>
            {signals.length === 0 && <p class="empty">Quiet.</p>}
            {signals.map((signal) => (
              <Meter
                key={signal.name}
                label={inWords(signal.name)}
                level={signal.level}
                text={signal.text}
                tone={tone}
              />
            ))}
          </li>
        );
      })}
    </ol>
  );
}
