// Mouse, pen and touch on the scene. A click uses the tool, and a drag moves a thing or else the camera.
import type { Pixel } from "../scene/OrbitCamera";
import type { Hit } from "../scene/picking";
import { following, steered, tool } from "./state";
import type { View } from "./View";

const CLICK_PIXELS = 5;
const LEFT_BUTTON = 0;

export function bindPointer(canvas: HTMLCanvasElement, view: View): void {
  const { controller, orbit } = view;
  const fingers = new Map<number, Pixel>();
  let press: { at: Pixel; hit: Hit | null; pans: boolean; moved: boolean } | null = null;

  const pixelOf = ({ offsetX, offsetY }: MouseEvent): Pixel => ({ x: offsetX, y: offsetY });
  const apart = (a: Pixel, b: Pixel) => Math.hypot(a.x - b.x, a.y - b.y);

  canvas.addEventListener("pointerdown", (event) => {
    const at = pixelOf(event);
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, at);
    controller.release();
    controller.pointAt(at);
    controller.update();
    const pans = event.button !== LEFT_BUTTON || event.shiftKey || fingers.size > 1;
    press = { at, hit: controller.hovered, pans, moved: false };
  });

  canvas.addEventListener("pointermove", (event) => {
    const at = pixelOf(event);
    const before = fingers.get(event.pointerId);
    view.invalidate();
    if (press && before) {
      fingers.set(event.pointerId, at);
      if (!press.moved && apart(at, press.at) > CLICK_PIXELS) {
        press.moved = true;
        if (tool.value === "grab" && press.hit?.name && !press.pans) controller.grab(press.hit, event.altKey);
      }
      if (press.moved && !controller.isHolding) {
        const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
        if (other) orbit.zoom(apart(before, other) / Math.max(apart(at, other), 1));
        // The camera stays on a steered puppet, and Shift then means to run.
        if (press.pans && steered.value === null) {
          following.value = false;
          orbit.pan((at.x - before.x) / fingers.size, (at.y - before.y) / fingers.size);
        } else orbit.turn(at.x - before.x, at.y - before.y);
        return controller.pointAt(null);
      }
    }
    controller.pointAt(at);
    const grabbable = tool.value === "grab" && controller.hovered?.name;
    canvas.style.cursor = controller.isHolding
      ? "grabbing"
      : grabbable
        ? "grab"
        : tool.value === "grab"
          ? ""
          : "crosshair";
  });

  const lift = (event: PointerEvent) => {
    if (event.type === "pointerup" && press && !press.moved && !press.pans) controller.click(press.hit);
    controller.release();
    fingers.delete(event.pointerId);
    press = null;
    view.invalidate();
  };
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
  canvas.addEventListener("pointerleave", () => {
    controller.pointAt(null);
    view.invalidate();
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const notches = Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY) / (event.deltaMode ? 3 : 100), 2);
      if (controller.isHolding) controller.push(-notches);
      else orbit.zoom(1.12 ** notches);
      view.invalidate();
    },
    { passive: false },
  );
}
