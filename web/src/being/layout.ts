// Lays out the page. The world is drawn only at whole zooms, so it is sized first and the panels share the rest.
import { computed, signal } from "@preact/signals";
import { worldSize } from "./world/assets";

// In rem, matching styles/layout.css: the space that the bars, the body panel and each optional panel need.
const BESIDE = 19.6;
const ABOVE_AND_BELOW = 15.9;
const INSPECTOR = 26.6;
const PLOTS = 10.5;
const PHONE_PX = 760; // up to this width, the panels are stacked

const measure = () => ({
  width: innerWidth,
  height: innerHeight,
  ratio: devicePixelRatio,
  rem: Number.parseFloat(getComputedStyle(document.documentElement).fontSize),
});
const frame = signal(measure());

function remeasure(): void {
  frame.value = measure();
  // Moving to another screen can change the ratio and nothing else.
  ratioWatch.onchange = null;
  ratioWatch = watchRatio();
}

function watchRatio(): MediaQueryList {
  return Object.assign(matchMedia(`(resolution: ${devicePixelRatio}dppx)`), { onchange: remeasure });
}

let ratioWatch = watchRatio();
addEventListener("resize", remeasure);

export const layout = computed(() => {
  const { width, height, ratio, rem } = frame.value;
  const world = worldSize.value;
  const room = { width: width - BESIDE * rem, height: height - ABOVE_AND_BELOW * rem };
  const zoom = Math.max(1, Math.floor(ratio * Math.min(room.width / world.width, room.height / world.height)));
  const stage = { width: (world.width * zoom) / ratio, height: (world.height * zoom) / ratio };
  return {
    /** Device pixels along one pixel of the world. */
    zoom,
    stage,
    fitsInspector: room.width - stage.width >= INSPECTOR * rem,
    fitsPlots: width > PHONE_PX && room.height - stage.height >= PLOTS * rem,
  };
});
