import { computed, effect, type ReadonlySignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { clockTime, inWords } from "../widgets/words";
import { plots, shareVitals } from "./watch";

export interface Chart {
  title: string;
  tones: Record<string, string>; // by series
  range: uPlot.Scale.Range;
  digits: number;
  nameOf?: (series: string) => string;
}

export type Source = ReadonlySignal<{ times: number[]; series: Record<string, number[]> } | null>;

const ROUND_SECONDS = [
  ...[1, 60].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12, 24, 48, 120, 240, 720].map((hours) => hours * 3600),
];

const SERIES_PER_CHART = 3; // as many as fit in a legend
const HEART: Chart = {
  title: "Heart",
  tones: { heart_bpm: "pain" },
  range: (_, low, high) => [Math.min(50, low ?? 50), Math.max(120, (high ?? 0) + 5)],
  digits: 0,
};
const LIFE: Chart = {
  title: "Life",
  tones: { blood: "blood", brain_oxygen: "oxygen", shock: "shock" },
  range: [0, 1.02],
  digits: 2,
};

const charts = computed((): Chart[] => {
  const others = shareVitals.value.filter((name) => !(name in LIFE.tones));
  const drive = Array.from({ length: Math.ceil(others.length / SERIES_PER_CHART) }, (_, index) => {
    const names = others.slice(index * SERIES_PER_CHART, (index + 1) * SERIES_PER_CHART);
    const tones = Object.fromEntries(names.map((name) => [name, name]));
    return { ...LIFE, title: index === 0 ? "Drive" : `Drive ${index + 1}`, tones };
  });
  return [HEART, ...drive, LIFE];
});

const themed = (tone: string) => getComputedStyle(document.documentElement).getPropertyValue(`--${tone}`);
const usualName = (series: string) => (series === "heart_bpm" ? "Beats a minute" : inWords(series));

export function Plots() {
  return (
    <div class="plots">
      {charts.value.map((chart) => (
        <figure key={chart.title} aria-label={`Plot: ${chart.title}`}>
          <Plot chart={chart} source={plots} />
        </figure>
      ))}
    </div>
  );
}

export function Plot({ chart, source }: { chart: Chart; source: Source }) {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = holder.current;
    if (!element) return;
    const names = Object.keys(chart.tones);
    const size = () => ({ width: element.clientWidth, height: Math.max(element.clientHeight - 22, 60) });
    const plot = new uPlot({ ...optionsFor(chart), ...size() }, [[], ...names.map(() => [])], element);
    const resizing = new ResizeObserver(() => plot.setSize(size()));
    resizing.observe(element);
    const stop = effect(() => {
      const { times = [], series = {} } = source.value ?? {};
      plot.setData([times, ...names.map((name) => series[name] ?? [])]);
    });
    return () => {
      stop();
      resizing.disconnect();
      plot.destroy();
    };
  }, [chart, source]);
  return <div ref={holder} />;
}

function optionsFor({ tones, range, digits, nameOf = usualName }: Chart): Omit<uPlot.Options, "width" | "height"> {
  const axis: uPlot.Axis = {
    stroke: themed("muted"),
    font: `10px ${themed("font")}`,
    grid: { stroke: themed("line"), width: 1 },
    ticks: { show: false },
    gap: 3,
  };
  return {
    padding: [6, 16, 0, 0],
    cursor: { y: false, drag: { x: false, y: false }, sync: { key: "inspector" } },
    scales: { x: { time: false }, y: { range } },
    axes: [
      {
        ...axis,
        size: 20,
        gap: 6,
        space: 60,
        incrs: ROUND_SECONDS,
        values: (_, ticks) => ticks.map((time) => clockTime(time).replace(/\.0$/, "")),
      },
      { ...axis, size: 30, space: 22 },
    ],
    series: [
      {},
      ...Object.entries(tones).map(
        ([name, tone], index): uPlot.Series => ({
          label: nameOf(name),
          stroke: themed(tone) || themed("accent"),
          width: 1.75,
          pxAlign: 0,
          points: { show: false },
          // With the pointer elsewhere, the legend reads the present value.
          value: (plot, value) => (value ?? plot.data[index + 1]?.at(-1))?.toFixed(digits) ?? "",
        }),
      ),
    ],
  };
}
