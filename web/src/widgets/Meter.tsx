import { clamp, percent } from "./words";

/** Tones are the colours named in the style sheet, such as "pain" and "oxygen". */
export function Bar({ level, tone = "accent" }: { level: number; tone?: string }) {
  return (
    <span class="bar" aria-hidden="true">
      <span style={{ width: percent(clamp(level)), background: `var(--${tone}, var(--accent))` }} />
    </span>
  );
}

export function Meter({ label, level, text, tone }: { label: string; level: number; text?: string; tone?: string }) {
  return (
    <div class="meter">
      <span>{label}</span>
      <Bar level={level} tone={tone} />
      <span class="figure">{text ?? percent(level)}</span>
    </div>
  );
}
