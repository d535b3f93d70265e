// Each character's chat lines. Import this before connecting, or the greeting is missed.
import { signal } from "@preact/signals";
import { latest, on } from "../net/connection";
import type { ChatLine } from "../protocol.gen";

export const terms = latest("ChatTerms");
export const conversations = signal<ReadonlyMap<string, readonly ChatLine[]>>(new Map());

function keep(who: string, lines: readonly ChatLine[]): void {
  const all = new Map(conversations.value);
  if (lines.length > 0) all.set(who, lines);
  else all.delete(who);
  conversations.value = all;
}

// A greeting follows a reconnection, perhaps to another life.
on("ChatTerms", () => {
  conversations.value = new Map();
});

on("Conversation", ({ who, lines }) => keep(who, lines));

on("Said", ({ who, line }) => {
  const earlier = conversations.value.get(who)?.filter(({ number }) => number < line.number) ?? [];
  keep(who, [...earlier, line].slice(-(terms.value?.most_lines ?? 0)));
});
