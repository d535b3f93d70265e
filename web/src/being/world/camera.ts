// Which part of the world a canvas shows, and how large.
import type { Box, PixelCanvas } from "./PixelCanvas";

export interface Point {
  x: number;
  y: number;
}

/** `corner` is where the world's top left falls, in the canvas's pixels. All three numbers are whole. */
export interface Camera {
  corner: Point;
  zoom: number;
}

const MARGIN = 72; // of world pixels, kept in view around the being
const MAX_CROPPED = 0.13;

/** Returns a zoom that fills the screen, cropping the edges a little: 1920 wide is just short of double size. */
export function zoomToFill(room: Box, world: { width: number; height: number }): number {
  return Math.max(1, Math.floor(Math.min(room.width / world.width, room.height / world.height) / (1 - MAX_CROPPED)));
}

/** Returns a centred camera. It scrolls only if the world overflows, and only to keep `subject` in view. */
export function cameraFor(room: Box, world: { width: number; height: number }, zoom: number, subject: Point): Camera {
  const along = (start: number, length: number, size: number, at: number) => {
    const spare = length - size * zoom;
    const centred = Math.round(spare / 2);
    if (spare >= 0) return start + centred;
    const margin = Math.min(MARGIN * zoom, length >> 1);
    const showing = Math.min(Math.max(centred, margin - at * zoom), length - margin - at * zoom);
    return start + Math.min(Math.max(showing, spare), 0);
  };
  const x = along(room.x, room.width, world.width, subject.x);
  return { corner: { x, y: along(room.y, room.height, world.height, subject.y) }, zoom };
}

export function cameraOn(room: Box, centre: Point, zoom: number): Camera {
  const along = (start: number, length: number, at: number) => start + Math.round(length / 2 - (at + 0.5) * zoom);
  return { corner: { x: along(room.x, room.width, centre.x), y: along(room.y, room.height, centre.y) }, zoom };
}

export function project({ context, room }: PixelCanvas, world: HTMLCanvasElement, { corner, zoom }: Camera): void {
  context.save();
  context.beginPath();
  context.rect(room.x, room.y, room.width, room.height);
  context.clip();
  context.clearRect(room.x, room.y, room.width, room.height);
  context.drawImage(world, corner.x, corner.y, world.width * zoom, world.height * zoom);
  context.restore();
}
