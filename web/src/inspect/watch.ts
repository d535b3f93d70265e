// The character that this tab is inspecting, and the server's messages about it.
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { connection, latest, send } from "../net/connection";

export const watched = signal<string | null>(null);

/** Filters out messages about the previous character, which can still arrive after another is chosen. */
function ofWatched<About extends { who: string }>(news: ReadonlySignal<About | null>): ReadonlySignal<About | null> {
  return computed(() => (news.value?.who === watched.value ? news.value : null));
}

export const vocabulary = latest("Vocabulary");
/** The names of the vitals that run from 0 to 1. */
export const shareVitals = computed(() =>
  (vocabulary.value?.vitals ?? []).filter(({ unit }) => !unit).map(({ name }) => name),
);
export const eventKinds = computed(() => new Map(vocabulary.value?.events.map((kind) => [kind.name, kind])));
export const inspection = ofWatched(latest("Inspection", 60));
export const plots = ofWatched(latest("Plots", 60));
export const tuning = ofWatched(latest("Tuning"));

effect(() => {
  if (connection.value === "open") send({ type: "Watch", who: watched.value });
});
