// A world's clock and event log.
import { computed, signal } from "@preact/signals";
import { eventKinds } from "../inspect/watch";
import { latest, on, send } from "../net/connection";
import type { EventInfo, LogEntry } from "../protocol.gen";
import type { Shortcut } from "../widgets/shortcuts";

const MAX_KEPT = 600;
const SLOW_MOTION = 0.25;
const JUMP_S = 2;

export type Entry = LogEntry & { id: number };

export const clock = latest("Clock", 80);
export const paused = computed(() => clock.value?.paused ?? false);
export const speed = computed(() => clock.value?.speed ?? 1);
/** Stretches time spans on the page: 1, or more if the world's history is longer than a minute. */
export const timeScale = computed(() => Math.max(1, ((clock.value?.latest ?? 0) - (clock.value?.earliest ?? 0)) / 60));
/** The log, with each burst of repeats as one entry at the time of its first. */
export const logEntries = signal<Entry[]>([]);

let nextId = 0;
on("Timeline", (news) => {
  const entries = news.replaces ? [] : [...logEntries.value];
  for (const entry of news.happenings) {
    const { who, kind, cause, burst_caption } = entry;
    const at = entries.findLastIndex((each) => each.who === who && each.kind === kind && each.cause === cause);
    const first = entries[at];
    if (first && burst_caption) entries[at] = { ...first, caption: burst_caption };
    else entries.push({ ...entry, id: nextId++ });
  }
  logEntries.value = entries.slice(-MAX_KEPT);
});

// The pixel world's own kinds of entry. The colour of a library event follows from its declaration.
const WORLD_TONES: Record<string, string> = { state: "oxygen", player: "accent", trial: "accent", hunger: "glucose" };

function toneOf({ layer, minor, outcome }: EventInfo): string {
  if (outcome) return outcome === "bad" ? "pain" : "good";
  if (layer === "reflex") return minor ? "adrenaline" : "strain";
  return layer === "perception" ? "muted" : "oxygen";
}

export function colourOf({ kind }: LogEntry): string {
  const declared = eventKinds.value.get(kind);
  return `var(--${declared ? toneOf(declared) : (WORLD_TONES[kind] ?? "muted")})`;
}

export const togglePause = () => send({ type: "Pause", paused: !paused.value });
export const step = () => send({ type: "Step" });

export function jumpBack(): void {
  if (clock.value)
    send({ type: "Scrub", time: Math.max(clock.value.time - JUMP_S * timeScale.value, clock.value.earliest) });
}

export const TIME_SHORTCUTS: Shortcut[] = [
  { key: "Space", does: "Pause, or play on", act: togglePause },
  { key: ".", does: "Step one frame", act: step, repeats: true },
  { key: ",", does: `Go back ${JUMP_S} seconds`, act: jumpBack },
  { key: "M", does: "Slow motion", act: () => send({ type: "SetSpeed", speed: speed.value < 1 ? 1 : SLOW_MOTION }) },
];
