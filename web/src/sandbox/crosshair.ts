// Keyboard input on the scene: a crosshair that replaces the pointer, and works with every tool.
import type { Pixel } from "../scene/OrbitCamera";
import { clamp } from "../widgets/words";
import { following, tool } from "./state";
import type { View } from "./View";

const STEP_PIXELS = 14;
const CAMERA_STEP_PIXELS = 24;
const ARROWS: Record<string, Pixel> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const SLIDES: Record<string, Pixel> = { a: { x: 1, y: 0 }, d: { x: -1, y: 0 }, w: { x: 0, y: 1 }, s: { x: 0, y: -1 } };
const NEARER: Record<string, number> = { "+": 1, "=": 1, "-": -1 };

export const SCENE_KEYS = [
  { key: "Arrows", does: "Move the crosshair" },
  { key: "Enter", does: "Use the tool, or grab and let go" },
  { key: "Shift+Arrows", does: "Orbit" },
  { key: "W A S D", does: "Slide the camera" },
  { key: "+ −", does: "Zoom, or push what is held" },
];

export function bindCrosshair(canvas: HTMLCanvasElement, mark: HTMLElement, view: View): void {
  const { controller, orbit } = view;
  let at: Pixel | null = null;

  const aim = ({ x, y }: Pixel) => {
    const from = at ?? { x: orbit.width / 2 + orbit.shown.shift, y: orbit.height / 2 - orbit.shown.lift };
    at = { x: clamp(from.x + x * STEP_PIXELS, 0, orbit.width), y: clamp(from.y + y * STEP_PIXELS, 0, orbit.height) };
    mark.hidden = false;
    mark.style.translate = `${at.x}px ${at.y}px`;
    controller.pointAt(at);
  };
  const use = () => {
    aim({ x: 0, y: 0 });
    if (controller.isHolding) return controller.release();
    controller.update();
    const hit = controller.hovered;
    controller.click(hit);
    if (tool.value === "grab" && hit?.name) controller.grab(hit);
  };

  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const slide = SLIDES[event.key.toLowerCase()];
    const nearer = NEARER[event.key];
    if (arrow && event.shiftKey) orbit.turn(arrow.x * CAMERA_STEP_PIXELS, arrow.y * CAMERA_STEP_PIXELS);
    else if (arrow) aim(arrow);
    else if (slide) {
      following.value = false;
      orbit.pan(slide.x * CAMERA_STEP_PIXELS, slide.y * CAMERA_STEP_PIXELS);
    } else if (nearer && controller.isHolding) controller.push(-nearer);
    else if (nearer) orbit.zoom(0.88 ** nearer);
    else if (event.key === "Enter") use();
    else return;
    event.preventDefault();
    view.invalidate();
  });
  canvas.addEventListener("pointermove", () => {
    mark.hidden = true;
  });
  canvas.addEventListener("blur", () => {
    mark.hidden = true;
    controller.release();
    controller.pointAt(null);
    view.invalidate();
  });
}
