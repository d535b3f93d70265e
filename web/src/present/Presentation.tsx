import { computed, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { eventKinds, watched } from "../inspect/watch";
import type { LogEntry } from "../protocol.gen";
import { clock, logEntries, timeScale } from "../timeline/time";
import type { Shortcut } from "../widgets/shortcuts";

const CAPTION_S = 4;
const MAX_CAPTIONS = 2;

export const presenting = signal(false);

export function togglePresenting(): void {
  presenting.value = !presenting.value;
}

export const PRESENT_SHORTCUT: Shortcut = { key: "P", does: "Presentation mode", act: togglePresenting };

/** The recent log entries to caption, limited to the inspected character if there is one. */
export const captioned = computed(() => {
  const now = clock.value?.time ?? 0;
  const since = now - CAPTION_S * timeScale.value;
  const recent = logEntries.value.filter(({ notable, time }) => notable && time <= now && time > since);
  const inFocus = recent.filter(({ who, kind }) => watched.value === null || who === watched.value || kind === "world");
  const weight = ({ kind }: LogEntry) => Number(!eventKinds.value.get(kind)?.minor);
  const kept = inFocus.toSorted((a, b) => weight(a) - weight(b)).slice(-MAX_CAPTIONS);
  return inFocus.filter((each) => kept.includes(each));
});

/** The overlay of presentation mode: captions, and the heartbeat that the world passes as children. */
export function Presentation({ children }: { children: ComponentChildren }) {
  return (
    <div class="presentation">
      {children}
      <Captions />
      <button type="button" class="leave" onClick={togglePresenting}>
        <kbd>P</kbd> Show the tools
      </button>
    </div>
  );
}

function Captions() {
  return (
    <div class="captions" role="log" aria-label="Captions">
      {captioned.value.map(({ id, caption }) => (
        <p key={id}>{caption}</p>
      ))}
    </div>
  );
}
