// A cutaway diagram of the being. It is drawn from the current phases, so it stays right when paused or scrubbed.
import { inspection } from "../../inspect/watch";
import type { Being } from "../../protocol.gen";
import { paused, speed } from "../../timeline/time";
import { clamp, inWords } from "../../widgets/words";
import { Gut } from "./Gut";
import { Brain, Heart, Lungs, Muscles, Vessels } from "./organs";
import { Face, Outline } from "./outside";

const MAX_ANIMATED_SPEED = 4; // beyond this speed, the rhythms would only flicker
const LEVELS = ["oxygen", "glucose", "activity"] as const;
const GAUGE_WIDTH = 44;
const GAUGES: Record<string, { x: number; y: number; leader: string }> = {
  brain: { x: 200, y: 16, leader: "M196 26h-22l-22 12" },
  lung: { x: -4, y: 92, leader: "M44 102h14l26 24" },
  heart: { x: 200, y: 92, leader: "M196 102h-14l-48 44" },
  muscle: { x: -4, y: 250, leader: "M44 260h16l24 14" },
  stomach: { x: 200, y: 250, leader: "M196 260h-10l-18-20" },
};

/** `bare` leaves out the gauges, for presentation mode. */
export function Anatomy({ of, bare }: { of: Being; bare?: boolean }) {
  const organs = inspection.value?.organs ?? [];
  const activityOf = (name: string) => (of.alive ? (organs.find((each) => each.name === name)?.activity ?? 0) : 0);
  const rhythmic = of.alive && (paused.value || speed.value <= MAX_ANIMATED_SPEED);
  // A breath brings its oxygen as the phase wraps, which is therefore when the lungs are full.
  const filled = rhythmic && of.airway === "clear" ? 0.5 + 0.5 * Math.cos(2 * Math.PI * of.breath_phase) : 0.3;
  return (
    <svg
      class={of.alive ? "anatomy" : "anatomy dead"}
      viewBox={bare ? "20 -18 200 318" : "-6 -18 260 318"}
      aria-label="Body diagram"
    >
      <Outline filled={filled} droop={!of.alive ? 58 : of.hungry ? 38 : -6 * filled} />
      <Vessels phase={rhythmic ? of.beat_phase : null} />
      <Muscles activity={activityOf("muscle")} />
      <Brain activity={activityOf("brain")} />
      <Gut track={of.track} phase={rhythmic ? of.wave_phase : 0} waiting={of.food_waiting} />
      <Lungs filled={filled} blocked={of.alive && of.airway !== "clear"} />
      <Heart phase={rhythmic ? of.beat_phase : null} />
      <Face of={of} />
      {!bare &&
        organs.map((organ) => {
          const { x = 0, y = 0, leader } = GAUGES[organ.name] ?? {};
          return (
            <g key={organ.name} class="gauge">
              <title>{LEVELS.map((level) => `${inWords(level)} ${organ[level].toFixed(2)}`).join(", ")}</title>
              <path class="leader" d={leader} />
              <text x={x} y={y}>
                {inWords(organ.name)}
              </text>
              {LEVELS.map((level, row) => (
                <g key={level} transform={`translate(${x} ${y + 4.5 + 6 * row})`}>
                  <rect width={GAUGE_WIDTH} height={4} rx={2} />
                  <rect
                    width={GAUGE_WIDTH * clamp(organ[level])}
                    height={4}
                    rx={2}
                    style={{ fill: `var(--${level})` }}
                  />
                </g>
              ))}
            </g>
          );
        })}
    </svg>
  );
}
