import type { Inspection } from "../protocol.gen";
import { Bar, Meter } from "../widgets/Meter";
import { inWords } from "../widgets/words";
import { BodyMap } from "./BodyMap";

const WHOLE_BODY_REFLEXES = ["startle", "brace"];
const MAX_HELD_LISTED = 4;

export function Why({ of }: { of: Inspection }) {
  const best = Math.max(1, ...Object.values(of.scores));
  const present = of.regions.filter(({ missing }) => !missing).map(({ region }) => region);
  const gainOf = (name: string) => of.gains[name] ?? 1;
  const held = present.filter((region) => gainOf(region) < 0.995).sort((a, b) => gainOf(a) - gainOf(b));
  const shade = (region: string) =>
    present.includes(region) ? { tone: "strain", level: 1 - gainOf(region), text: gainOf(region).toFixed(2) } : null;
  return (
    <>
      <table class="grid tight" aria-label="Behaviours">
        <thead>
          <tr>
            <th>Behaviour</th>
            <th title="How much the drive wants it">Score</th>
            <th title="Its share of the pose">Weight</th>
          </tr>
        </thead>
        <tbody>
          {Object.entries(of.scores).map(([name, score]) => (
            <tr key={name} class={name === of.behaviour ? "chosen" : ""}>
              <th scope="row">{inWords(name)}</th>
              <td>
                <span class="figure">{score.toFixed(2)}</span>
                <Bar level={score / best} tone="shock" />
              </td>
              <td>
                <span class="figure">{(of.weights[name] ?? 0).toFixed(2)}</span>
                <Bar level={of.weights[name] ?? 0} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <h3>Reflex gains</h3>
      <div class="gains">
        <BodyMap title="Held down" note={`${held.length} of ${present.length}`} shade={shade} />
        <div>
          {[...WHOLE_BODY_REFLEXES, ...held.slice(0, MAX_HELD_LISTED)].map((name) => (
            <Meter key={name} label={inWords(name)} level={gainOf(name)} text={gainOf(name).toFixed(2)} tone="strain" />
          ))}
          <p class="empty">At 1 a reflex fires freely. At 0 the will holds it down, and pays for that in strain.</p>
        </div>
      </div>
    </>
  );
}
