import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { compact, readNumber } from "./numbers";
import { Problem } from "./request";
import { clamp } from "./words";

const HOLD_MS = 1200;
const STEP = 0.01;
const DIGITS = [3, 4, 5, 6, 7];
const NEVER = "never";
const LEAST_USUAL_PLACE = 0.3;

// It starts at random, so that two tabs' gestures differ.
let gesture = 1 + Math.floor(Math.random() * 2 ** 40);

/** Returns the server's value, or for a moment after a change the user's, so that a control does not snap back. */
export function useHeld(value: number): [number, (value: number) => void] {
  const [held, hold] = useState<number | null>(null);
  useEffect(() => {
    if (held === null) return;
    const timer = setTimeout(() => hold(null), HOLD_MS);
    return () => clearTimeout(timer);
  }, [held]);
  return [held ?? value, hold];
}

interface Props {
  label: string;
  value: number;
  /** `gesture` is the same throughout one drag, or while one key is held. */
  onChange: (value: number, gesture: number) => void;
  low?: number;
  high?: number;
  /** The value that needs room around it on the track. */
  usual?: number;
  /** A time, for which `low`, a negative number, stands for never. That is the far left of the track. */
  mayBeNever?: boolean;
}

/** Maps places on a track, 0..1, to values and back. A range of many powers of ten gives more room to its low end. */
function trackOf(low: number, high: number, usual: number) {
  if (low > 0 && high / low >= 100)
    return {
      valueAt: (place: number) => low * (high / low) ** place,
      placeOf: (value: number) => Math.log(Math.max(value, low) / low) / Math.log(high / low),
    };
  const roomy = low === 0 && usual > 0 ? Math.log(usual / high) / Math.log(LEAST_USUAL_PLACE) : 1;
  const curve = Math.max(low >= 0 && high > 100 ? 3 : 1, roomy);
  return {
    valueAt: (place: number) => low + place ** curve * (high - low),
    placeOf: (value: number) => clamp((value - low) / (high - low)) ** (1 / curve),
  };
}

/** The value at a place on the track, in as few digits as still mean that place. With fewer, an arrow key would stick. */
function roundedAt(track: ReturnType<typeof trackOf>, place: number): number {
  const exact = track.valueAt(place);
  const rounded = DIGITS.map((digits) => Number(exact.toPrecision(digits)));
  return rounded.find((value) => Math.abs(track.placeOf(value) - place) < STEP / 2) ?? exact;
}

/** A slider with a box for an exact number. What is typed there is taken as it is, or refused with the reason. */
export function Slider({ label, value, onChange, low = 0, high = 1, usual = 0, mayBeNever = false }: Props) {
  const [shown, hold] = useHeld(value);
  const [typed, setTyped] = useState<string | null>(null);
  const [problem, setProblem] = useState<string | null>(null);
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (problem) root.current?.scrollIntoView({ block: "nearest" });
  }, [problem]);
  const [least, start] = mayBeNever ? [0, STEP] : [low, 0];
  const track = trackOf(least, high, usual);
  const never = mayBeNever && shown < 0;
  const words = never ? NEVER : compact(shown);
  const change = (wanted: number) => {
    setProblem(null);
    hold(wanted);
    onChange(wanted, gesture);
  };
  const slide = (place: number) =>
    change(place < start ? low : clamp(roundedAt(track, (place - start) / (1 - start)), least, high));
  const enter = (text: string) => {
    const read = mayBeNever && ["", NEVER].includes(text.trim().toLowerCase()) ? low : readNumber(text, least, high);
    gesture++;
    if (typeof read === "number") change(read);
    else setProblem(read);
  };
  return (
    <div class="slider" ref={root}>
      <span title={label}>{label}</span>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={words}
        min={0}
        max={1}
        step={STEP}
        value={never ? 0 : start + (1 - start) * track.placeOf(shown)}
        onPointerDown={() => gesture++}
        onKeyDown={({ repeat }) => repeat || gesture++}
        onInput={({ currentTarget }) => slide(currentTarget.valueAsNumber)}
      />
      <input
        type="text"
        inputMode="decimal"
        aria-label={`${label}, as a number`}
        aria-invalid={problem !== null}
        value={typed ?? words}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onFocus={() => setTyped(words)}
        onChange={({ currentTarget }) => enter(currentTarget.value)}
        onBlur={() => setTyped(null)}
      />
      <Problem text={problem} />
    </div>
  );
}

/** Starts a gesture for a change that is not a slider's, so that it is undone on its own. */
export const newGesture = () => ++gesture;
