// The diagram's brain, lungs, heart and muscles.
import { clamp } from "../../widgets/words";

const RESTING_ACTIVITY = 0.25;
const SIDES = [-1, 1];

const HALF_BRAIN = "M0-16c4-6 14-5 16 0 8-2 14 4 13 10 7 3 7 13 0 16-2 7-11 8-15 5C10 19 2 18 0 14z";
const FOLDS = "M16-16q1 6-5 7M29-6q-5-1-8 3M14 15q-2-6 4-8M6-1q7-1 8 3";
const LUNG = "M17 6c2-9 12-8 19 0 9 11 14 30 12 44-1 7-8 8-15 5-7-3-10-6-10-14 0-9-8-14-6-35z";
const BRONCHI = "M0 4q4 8 24 16l9 16m-9-16l11 1m-6 8l-1 12m5-5l8 4m-8-4l2 10";
const HEART = "M0 17C-13 8-17 2-17-4c0-11 13-13 17-4 4-9 17-7 17 4 0 6-4 12-17 21z";
const VESSELS = [
  "M120 150c-6-30-10-44-24-52S66 60 94 46",
  "M120 150c6-30 10-44 24-52s30-38 2-52",
  "M120 156C84 190 70 130 50 160",
  "M120 156c36 34 50-26 70 4",
  "M120 160c-10 30-50 20-54 50s26 40 28 60",
  "M120 160c10 30 50 20 54 50s-26 40-28 60",
];
const MUSCLES = [
  { x: 72, y: 163, turn: -24, length: 19 },
  { x: 26, y: 274, turn: 0, length: 12 },
];

const effortOf = (activity: number) => clamp((activity - RESTING_ACTIVITY) / (1 - RESTING_ACTIVITY));

export function Brain({ activity }: { activity: number }) {
  return (
    <g class="brain" transform="translate(120 42)" style={{ "--effort": effortOf(activity).toFixed(2) }}>
      {SIDES.map((side) => (
        <g key={side} transform={`scale(${side} 1)`}>
          <path class="tissue" d={HALF_BRAIN} />
          <path class="detail" d={FOLDS} />
        </g>
      ))}
    </g>
  );
}

export function Lungs({ filled, blocked }: { filled: number; blocked: boolean }) {
  return (
    <g class="lungs" transform="translate(120 112)">
      <title>{blocked ? "Lungs: no air is getting in" : "Lungs"}</title>
      {SIDES.map((side) => (
        <g
          key={side}
          transform={`scale(${(side * (0.9 + 0.17 * filled)).toFixed(3)} ${(0.9 + 0.2 * filled).toFixed(3)})`}
        >
          <path class="tissue" d={LUNG} style={{ fillOpacity: 0.6 + 0.4 * filled }} />
          <path class="detail" d={BRONCHI} />
        </g>
      ))}
      <path class="windpipe" d="M0-14V4" />
      {blocked && <path class="plug" d="M-6-12l12 12M6-12L-6 0" />}
    </g>
  );
}

/** The heart, which is still if `phase` is null. */
export function Heart({ phase }: { phase: number | null }) {
  const lubDub = phase === null ? 0 : Math.exp(-7 * phase) + 0.45 * Math.exp(-(((phase - 0.33) / 0.07) ** 2));
  return (
    <g class="heart-organ" transform={`translate(121 151) rotate(-8) scale(${(0.92 + 0.26 * lubDub).toFixed(3)})`}>
      <title>Heart</title>
      <path class="tissue" d={HEART} />
      <path class="detail" d="M-11-4q1-5 6-4" />
    </g>
  );
}

export function Vessels({ phase }: { phase: number | null }) {
  return (
    <g class="vessels">
      {VESSELS.map((d) => (
        <g key={d}>
          <path d={d} />
          {phase !== null && <path class="surge" d={d} pathLength={1} stroke-dashoffset={-(phase ** 0.7)} />}
        </g>
      ))}
    </g>
  );
}

export function Muscles({ activity }: { activity: number }) {
  const effort = effortOf(activity);
  return (
    <g class="muscles" style={{ "--effort": effort.toFixed(2) }}>
      {SIDES.flatMap((side) =>
        MUSCLES.map(({ x, y, turn, length }) => {
          const belly = 12 + 5 * effort;
          return (
            <g key={side * x} transform={`translate(${120 + side * x} ${y}) rotate(${side * turn})`}>
              <path class="tendon" d={`M0 ${-length - 2}v${2 * length + 4}`} />
              <path class="tissue" d={`M0 ${-length}Q${belly} 0 0 ${length}Q${-belly} 0 0 ${-length}z`} />
              <path
                class="detail"
                d={`M0 ${-length}q${belly / 3} ${length} 0 ${2 * length}q${-belly / 3} ${-length} 0 ${-2 * length}`}
              />
            </g>
          );
        }),
      )}
    </g>
  );
}
