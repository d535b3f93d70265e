import type { Inspection, RegionState } from "../protocol.gen";
import { Meter } from "../widgets/Meter";
import { brief, inWords, percent } from "../widgets/words";
import { BodyMap, type Shade } from "./BodyMap";
import { shareVitals } from "./watch";

const WARM_CELSIUS = 35;
const COOL_CELSIUS = 30;
const SHADED_CELSIUS = 20;
const SLIGHT = 0.01;
const LIMB_ROOT = /^(thigh|upper_arm)/;

const woundOf = ({ bruise, cut, burn, stump }: RegionState) => Math.max(bruise, cut, burn, stump);
const celsius = (value: number) => `${value.toFixed(0)} °C`;
const unbroken = (words: string) => words.replaceAll(" ", "\u00a0");
const share = (tone: string, level: number): Shade => ({ tone, level, text: percent(level) });

function warmth(value: number): Shade {
  const cold = value < COOL_CELSIUS;
  const level = (cold ? COOL_CELSIUS - value : value - WARM_CELSIUS) / SHADED_CELSIUS;
  return { tone: cold ? "oxygen" : "strain", level, text: celsius(value) };
}

function injuriesOf(region: RegionState, tempo: number): string {
  const kinds = (["burn", "cut", "bruise"] as const).filter((kind) => region[kind] >= SLIGHT);
  const flow = region.ml_per_s * tempo;
  const bleeding = flow >= 0.05 ? [`bleeding ${flow.toFixed(1)} ml/s`] : [];
  const stump = region.stump >= SLIGHT ? ["stump"] : [];
  return [...stump, ...kinds.map((kind) => `${kind} ${percent(region[kind])}`), ...bleeding].map(unbroken).join(", ");
}

export function Body({ of }: { of: Inspection }) {
  const { tempo = 1, bleeding = 0 } = of.vitals;
  const injuries = (region: RegionState) => injuriesOf(region, tempo);
  const present = of.regions.filter(({ missing }) => !missing);
  const most = (read: (region: RegionState) => number) => Math.max(...present.map(read));
  const by = (read: (region: RegionState) => Shade) => (name: string) => {
    const region = present.find((each) => each.region === name);
    return region ? read(region) : null;
  };
  const lost = of.regions.filter(({ region, missing }) => missing && LIMB_ROOT.test(region));
  const hurt = [
    ...(of.airway_blocked ? [["airway", "blocked"] as const] : []),
    ...lost.map(({ region }) => [region.replace("thigh", "leg").replace("upper_", ""), "severed"] as const),
    ...present
      .filter(injuries)
      .sort((a, b) => woundOf(b) - woundOf(a))
      .map((region) => [region.region, injuries(region)] as const),
  ];
  return (
    <>
      <div class="body-maps">
        <BodyMap title="Pain" note={percent(most(({ pain }) => pain))} shade={by(({ pain }) => share("pain", pain))} />
        <BodyMap
          title="Temperature"
          note={celsius(most((region) => region.celsius))}
          shade={by((region) => warmth(region.celsius))}
        />
        <BodyMap
          title="Wounds"
          note={percent(most(woundOf))}
          shade={by((region) => ({ tone: "shock", level: woundOf(region), text: injuries(region) || "unhurt" }))}
        />
        <BodyMap
          title="Strength"
          note={percent(present.reduce((sum, { strength }) => sum + strength, 0) / present.length)}
          shade={by(({ strength }) => share("good", strength))}
        />
      </div>
      {shareVitals.value.map((name) => (
        <Meter key={name} label={inWords(name)} level={of.vitals[name] ?? 0} tone={name} />
      ))}
      <h3>Injuries</h3>
      {hurt.length === 0 && <p class="empty">None.</p>}
      <ul class="pairs" aria-label="Injuries">
        {hurt.map(([part, harm]) => (
          <li key={part}>
            <span>{inWords(part)}</span> <span>{harm}</span>
          </li>
        ))}
      </ul>
      {bleeding > 0 && tempo !== 1 && (
        <p class="empty">
          Its tempo is {brief(tempo)}×, so wounds that would bleed {bleeding.toFixed(1)} ml/s in life bleed{" "}
          {(bleeding * tempo).toFixed(1)} ml/s.
        </p>
      )}
    </>
  );
}
