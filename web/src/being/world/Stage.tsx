// The world's canvas, with mouse and keyboard input.
import { signal } from "@preact/signals";
import { presenting } from "../../present/Presentation";
import { clamp } from "../../widgets/words";
import { goTo, poke } from "../actions";
import { layout } from "../layout";
import { being } from "../state";
import { land, worldSize } from "./assets";
import { type Camera, cameraFor, type Point, zoomToFill } from "./camera";
import { Magnifier } from "./Magnifier";
import type { PixelCanvas } from "./PixelCanvas";
import { Viewport } from "./Viewport";

const KEY_STRIDE = 8;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const pointed = signal<(Point & { byKeys: boolean }) | null>(null);
let view: { pixelCanvas: PixelCanvas; camera: Camera } | null = null;

function aim(pixelCanvas: PixelCanvas): Camera {
  const world = worldSize.peek();
  const zoom = presenting.peek() ? zoomToFill(pixelCanvas.room, world) : layout.peek().zoom;
  const at = pointed.peek();
  view = {
    pixelCanvas,
    camera: cameraFor(pixelCanvas.room, world, zoom, at?.byKeys ? at : (being.peek() ?? { x: 0, y: 0 })),
  };
  return view.camera;
}

function pixelUnder({ clientX, clientY }: MouseEvent): Point | null {
  if (!view) return null;
  const { corner, zoom } = view.camera;
  const at = view.pixelCanvas.fromWindow(clientX, clientY);
  const [x, y] = [Math.floor((at.x - corner.x) / zoom), Math.floor((at.y - corner.y) / zoom)];
  return x >= 0 && y >= 0 && x < worldSize.value.width && y < worldSize.value.height ? { x, y } : null;
}

function placeOf({ x, y }: Point): Point | null {
  if (!view) return null;
  const { corner, zoom } = view.camera;
  return view.pixelCanvas.toWindow(corner.x + (x + 0.5) * zoom, corner.y + (y + 0.5) * zoom);
}

function choose(at: Point | null): void {
  const now = being.value;
  if (!at || !now) return;
  if (Math.abs(at.x - now.x) <= now.width / 2 && at.y < now.y && at.y >= now.y - now.height) poke();
  else if (now.alive) goTo(at.x);
}

function hover(event: PointerEvent): void {
  const at = pixelUnder(event);
  pointed.value = at && { ...at, byKeys: false };
}

function pointAtNothing(): void {
  pointed.value = null;
}

function pointWithKeys(event: KeyboardEvent): void {
  if (event.key === "Enter") choose(pointed.value);
  const arrow = ARROWS[event.key];
  if (!arrow) return;
  event.preventDefault();
  const from = pointed.value ?? being.value ?? { x: 0, y: 0 };
  const stride = event.shiftKey ? 1 : KEY_STRIDE;
  pointed.value = {
    x: clamp(from.x + arrow.x * stride, 0, worldSize.value.width - 1),
    y: clamp(from.y + arrow.y * stride, 0, worldSize.value.height - 1),
    byKeys: true,
  };
}

export function Stage() {
  return (
    <>
      <div
        class="world"
        role="application"
        aria-label="The world"
        aria-description="The arrow keys point at a pixel. Enter sends the being there."
        aria-busy={!land.value}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it is worked with the keys
        tabIndex={0}
        onPointerMove={hover}
        onPointerLeave={pointAtNothing}
        onBlur={pointAtNothing}
        onClick={(event) => choose(pixelUnder(event))}
        onKeyDown={pointWithKeys}
      >
        <Viewport aim={aim} />
      </div>
      <Pointer />
    </>
  );
}

function Pointer() {
  const at = pointed.value;
  const place = at && placeOf(at);
  if (!at || !place || presenting.value) return null;
  return (
    <>
      {at.byKeys && <span class="crosshair" style={{ left: `${place.x}px`, top: `${place.y}px` }} />}
      <Magnifier at={at} beside={place} />
    </>
  );
}
