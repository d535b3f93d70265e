// Draws the static layers behind and in front of the being.

import { colourOfCell, type Land, type Sheet } from "./assets";
import type { ShownLayers } from "./layers";
import { contextOf } from "./PixelCanvas";

const HIDING_ALPHA = 200;
const CHEQUER = { size: 8, colours: ["#232834", "#2c3240"] } as const;

export function blankCanvas(width: number, height: number): CanvasRenderingContext2D {
  return contextOf(Object.assign(document.createElement("canvas"), { width, height }));
}

function lookOf(land: Land, layer: Land["foreground"], shown: ShownLayers): CanvasImageSource {
  return shown["Cell types"] ? cellMap(land, layer.cells).canvas : layer.picture;
}

export function drawBackLayers(land: Land, shown: ShownLayers): HTMLCanvasElement {
  const pen = blankCanvas(land.width, land.height);
  fillChequered(pen, CHEQUER.size, ...CHEQUER.colours);
  if (shown.Far && !shown["Cell types"]) pen.drawImage(land.far, 0, 0);
  if (shown.Background) pen.drawImage(lookOf(land, land.background, shown), 0, 0);
  return pen.canvas;
}

export function drawFrontLayer(land: Land, shown: ShownLayers) {
  const pen = blankCanvas(land.width, land.height);
  if (shown.Foreground) pen.drawImage(lookOf(land, land.foreground, shown), 0, 0);
  const { data } = pen.getImageData(0, 0, land.width, land.height);
  return {
    canvas: pen.canvas,
    hides: (x: number, y: number) => (data[4 * (y * land.width + x) + 3] ?? 0) >= HIDING_ALPHA,
  };
}

/** Returns a sprite sheet with every other pixel clear, to show the being through the foreground. */
export function ghostOf({ picture, frames }: Sheet) {
  const pen = blankCanvas(picture.width, picture.height);
  fillChequered(pen, 1, "#000000", "transparent");
  pen.globalCompositeOperation = "source-in";
  pen.drawImage(picture, 0, 0);
  return { picture: pen.canvas, frames };
}

function fillChequered(pen: CanvasRenderingContext2D, size: number, even: string, odd: string): void {
  const tile = blankCanvas(2 * size, 2 * size);
  for (const square of [0, 1, 2, 3]) {
    tile.fillStyle = square % 3 === 0 ? even : odd;
    tile.fillRect((square % 2) * size, Math.floor(square / 2) * size, size, size);
  }
  pen.fillStyle = pen.createPattern(tile.canvas, "repeat") ?? even;
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
}

function cellMap(land: Land, cells: Uint8Array): CanvasRenderingContext2D {
  const colours = new Uint32Array(256);
  for (const [value, name] of Object.entries(land.cellNames)) {
    const colour = colourOfCell(name);
    if (colour) new DataView(colours.buffer).setUint32(4 * Number(value), Number.parseInt(`${colour.slice(1)}ff`, 16));
  }
  const pixels = new Uint32Array(cells).map((value) => colours[value] ?? 0);
  const pen = blankCanvas(land.width, land.height);
  pen.putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), land.width), 0, 0);
  return pen;
}
