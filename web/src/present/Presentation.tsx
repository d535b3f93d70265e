import { computed, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { eventKinds, watched } from "../inspect/watch";
import { clock, type Entry, logEntries, speed, timeScale } from "../timeline/time";
import type { Shortcut } from "../widgets/shortcuts";

const CAPTION_S = 4;
const HOLD_S = 2;

export const presenting = signal(false);

export function togglePresenting(): void {
  presenting.value = !presenting.value;
}

export const PRESENT_SHORTCUT: Shortcut = { key: "P", does: "Presentation mode", act: togglePresenting };

/** The entry that has the line after these have come. Once shown, it gives way early only to a more important one. */
function lead(entries: Entry[], holdS: number): Entry | undefined {
  const kinds = eventKinds.value;
  // A world's own entries tell of causes, such as a blast, and so rank with a wound.
  const importance = ({ kind }: Entry) => (kinds.get(kind) ?? kinds.get("wounded"))?.importance ?? 0;
  let held: Entry | undefined;
  for (const entry of entries) {
    if (!held || entry.time - held.time >= holdS || importance(entry) > importance(held)) held = entry;
  }
  return held;
}

/** The main caption, and then a second one if there is one. They are the inspected character's, if there is one. */
export const captioned = computed(() => {
  const now = clock.value?.time ?? 0;
  const scale = Math.max(timeScale.value, speed.value);
  const inFocus = ({ who, kind }: Entry) => watched.value === null || who === watched.value || kind === "world";
  const past = logEntries.value.filter((each) => each.notable && each.time <= now && inFocus(each));
  const main = lead(past, HOLD_S * scale);
  const others = past.filter((each) => each !== main);
  const shown = [main, lead(others, HOLD_S * scale)];
  return shown.filter((each): each is Entry => each !== undefined && now - each.time < CAPTION_S * scale);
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

/** Captions read in the order of their events, so a cause stands above what it led to. */
function Captions() {
  const [main] = captioned.value;
  return (
    <div class="captions" role="log" aria-label="Captions">
      {captioned.value
        .toSorted((a, b) => a.id - b.id)
        .map(({ id, caption }) => (
          <p key={id} class={id === main?.id ? "main" : ""}>
            {caption}
          </p>
        ))}
    </div>
  );
}
