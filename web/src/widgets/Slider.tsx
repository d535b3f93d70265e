import { useEffect, useState } from "preact/hooks";
import { brief, clamp } from "./words";

const HOLD_MS = 1200;
const STEP = 0.01;
const NEVER = "never";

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
  onChange: (value: number) => void;
  low?: number;
  high?: number;
  /** A time, for which `low`, a negative number, stands for never. That is the far left of the track. */
  mayBeNever?: boolean;
}

/** A slider with a box for an exact number. One that spans many powers of ten gives more room to its low end. */
export function Slider({ label, value, onChange, low = 0, high = 1, mayBeNever = false }: Props) {
  const [shown, hold] = useHeld(value);
  const [typed, setTyped] = useState<string | null>(null);
  const [least, start] = mayBeNever ? [0, STEP] : [low, 0];
  const curve = least >= 0 && (least > 0 ? high / least >= 100 : high > 100) ? 3 : 1;
  const never = mayBeNever && shown < 0;
  const words = never ? NEVER : brief(shown);
  const place = never ? 0 : start + (1 - start) * clamp((shown - least) / (high - least)) ** (1 / curve);
  const valueAt = (place: number) => {
    const value = least + ((place - start) / (1 - start)) ** curve * (high - least);
    return place < start ? low : Number(brief(value));
  };
  const read = (text: string) =>
    mayBeNever && ["", NEVER].includes(text.trim().toLowerCase()) ? low : Number.parseFloat(text);
  const change = (wanted: number) => {
    if (!Number.isFinite(wanted)) return;
    hold(clamp(wanted, low, high));
    onChange(clamp(wanted, low, high));
  };
  return (
    <div class="slider">
      <span title={label}>{label}</span>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={words}
        min={0}
        max={1}
        step={STEP}
        value={place}
        onInput={({ currentTarget }) => change(valueAt(currentTarget.valueAsNumber))}
      />
      <input
        type="text"
        inputMode="decimal"
        aria-label={`${label}, as a number`}
        value={typed ?? words}
        onFocus={() => setTyped(words)}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onChange={({ currentTarget }) => change(read(currentTarget.value))}
        onBlur={() => setTyped(null)}
      />
    </div>
  );
}
