// Plots of any of the being's series, over seconds to days, and the same as a CSV file.
import { computed, effect, type Signal, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { type Chart, Plot, type Source } from "../../inspect/Plots";
import { connection, latest, on, send } from "../../net/connection";
import type { SeriesInfo } from "../../protocol.gen";
import { Button } from "../../widgets/Button";
import { inWords } from "../../widgets/words";
import { habitat } from "../state";
import { variableInWords } from "../words";

export const SPANS = { "30 s": 30, "5 min": 300, "1 h": 3600, "1 day": 86400, "30 days": 30 * 86400 };
const ORGAN_TONES = { brain: "shock", heart: "pain", lung: "oxygen", stomach: "glucose", muscle: "good" };
const LEVELS = ["oxygen", "glucose", "activity"];
const FORGET_FILE_MS = 60_000;

const liveSpan = signal(300);
const chosen = signal(["Beats a minute", "Glucose by organ", "Oxygen by organ"]);
const history = latest("History");

const byOrgan = (level: string): Chart => ({
  title: `${inWords(level)} by organ`,
  tones: Object.fromEntries(Object.entries(ORGAN_TONES).map(([organ, tone]) => [`${organ}.${level}`, tone])),
  range: [0, 1.02],
  digits: 2,
  nameOf: (series) => inWords(series.split(".")[0] ?? series),
});

function alone({ name, unit }: SeriesInfo): Chart {
  const title = { heart_bpm: "Beats a minute", breaths_per_minute: "Breaths a minute" }[name] ?? variableInWords(name);
  return {
    title,
    tones: { [name]: name === "heart_bpm" ? "pain" : "accent" },
    // A being's heart moves by a few beats, which a scale from zero would hide.
    range: (_, low, high) =>
      unit ? [Math.max(0, (low ?? 0) - 2), (high ?? 0) + 2] : [0, Math.max(1, high ?? 0) * 1.02],
    digits: unit ? 1 : 2,
    nameOf: () => title,
  };
}

const charts = computed(() => [...LEVELS.map(byOrgan), ...(habitat.value?.series ?? []).map(alone)]);

on("HistoryFile", ({ file_name, csv }) => {
  const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: file_name }).click();
  setTimeout(() => URL.revokeObjectURL(href), FORGET_FILE_MS);
});

function watchHistory(): () => void {
  const stop = effect(() => {
    if (connection.value === "open") send({ type: "WatchHistory", seconds: liveSpan.value });
  });
  return () => {
    stop();
    send({ type: "WatchHistory", seconds: null });
  };
}

export function History() {
  useEffect(watchHistory, []);
  return <SeriesPlots source={history} span={liveSpan} life={null} />;
}

/** `life` is the number of an earlier life, or null for the present one. */
export function SeriesPlots({ source, span, life }: { source: Source; span: Signal<number>; life: number | null }) {
  const exportLast = (seconds: number | null) => send({ type: "ExportHistory", seconds, life });
  return (
    <div class="history">
      <div class="row">
        <fieldset class="segments" aria-label="Span of the plots">
          {Object.entries(SPANS).map(([words, seconds]) => (
            <button
              key={words}
              type="button"
              aria-pressed={seconds === span.value}
              onClick={() => {
                span.value = seconds;
              }}
            >
              {words}
            </button>
          ))}
        </fieldset>
        <span class="spacer" />
        <div class="row exports">
          <Button icon="save" label="Export CSV" showLabel onClick={() => exportLast(span.value)} />
          <button
            type="button"
            class="button"
            aria-label="Export the whole history"
            title="Export the whole history, as fine as it is kept"
            onClick={() => exportLast(null)}
          >
            All
          </button>
        </div>
      </div>
      <div class="plots">
        {chosen.value.map((title, place) => (
          <Slot key={place} title={title} place={place} source={source} />
        ))}
      </div>
    </div>
  );
}

function Slot({ title, place, source }: { title: string; place: number; source: Source }) {
  const chart = charts.value.find((each) => each.title === title);
  return (
    <figure aria-label={`Plot: ${title}`}>
      <select
        aria-label={`What plot ${place + 1} shows`}
        value={title}
        onChange={({ currentTarget }) => {
          chosen.value = chosen.value.with(place, currentTarget.value);
        }}
      >
        {charts.value.map((each) => (
          <option key={each.title}>{each.title}</option>
        ))}
      </select>
      {chart && <Plot chart={chart} source={source} />}
    </figure>
  );
}
