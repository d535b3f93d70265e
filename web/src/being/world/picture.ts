// Composites the world at its native size. The stage, the close-up and the magnifier all scale this picture.
import { computed } from "@preact/signals";
import type { Being, Fruit } from "../../protocol.gen";
import { being } from "../state";
import { cellAt, type Land, land, type Sheet, sheet } from "./assets";
import { blankCanvas, drawBackLayers, drawFrontLayer, ghostOf } from "./backdrop";
import { shownLayers } from "./layers";

type Frames = Pick<Sheet, "frames"> & { picture: CanvasImageSource };

const INKS = { o: "#3a2230", s: "#6b4630", l: "#7ccf5a", w: "#fff3d6", a: "#ffb454" };
const BUD = [" s ", "fwf", "fff", " f "];
const FRUIT = ["   sl  ", " oosoo ", "ofwfffo", "offfffo", "offfffo", " offfo ", "  ooo  "];
const RIPENING = ["#b5d95a", "#e3d24e", "#f59a3c", "#e8483f"];
const PENNANT = ["ooo", "owaooo", "owaaaaooo", "owaaaaaaao", "owaaaaooo", "owaooo"];
const FLAG = [...PENNANT, ...Array<string>(12).fill("owo")].map((row) => row.padStart(row.length + 8).padEnd(19));

const still = computed(() => {
  const now = land.value;
  if (!now) return null;
  const behind = drawBackLayers(now, shownLayers.value);
  const before = drawFrontLayer(now, shownLayers.value);
  return { land: now, behind, before, pen: blankCanvas(now.width, now.height) };
});
const ghost = computed(() => sheet.value && ghostOf(sheet.value));

const ripenessOf = ({ ripeness }: Fruit) => Math.floor(ripeness * (RIPENING.length - 1));

/** A key of all that is visible, so that a view which changes nothing causes no redraw. */
const pose = computed(() => {
  const { x, y, facing, frame, effect_frame, goal_x, fruit = [] } = being.value ?? {};
  return [x, y, facing, frame, effect_frame, goal_x, fruit.map((each) => [each.x, each.y, ripenessOf(each)])].join();
});

/** A new object whenever the canvas has been redrawn. */
export const picture = computed(() => {
  if (!still.value) return null;
  const { land, behind, before, pen } = still.value;
  const now = shownLayers.value.Being ? being.peek() : null;
  pen.drawImage(behind, 0, 0);
  if (now) {
    for (const fruit of now.fruit) {
      const stage = ripenessOf(fruit);
      stamp(pen, stage === 0 ? BUD : FRUIT, fruit.x, fruit.y, { ...INKS, f: RIPENING[stage] });
    }
    drawFrame(pen, sheet.value, now, now.frame);
  }
  pen.drawImage(before.canvas, 0, 0);
  if (now) {
    if (before.hides(now.x, now.y - (now.height >> 2))) drawFrame(pen, ghost.value, now, now.frame);
    if (now.goal_x !== null) stamp(pen, FLAG, now.goal_x, groundNear(land, now.goal_x, now.y), INKS);
    if (now.effect_frame !== null) drawFrame(pen, sheet.value, now, now.effect_frame);
  }
  return { canvas: pen.canvas, pose: pose.value };
});

function drawFrame(pen: CanvasRenderingContext2D, from: Frames | null, { x, y, facing }: Being, index: number) {
  const frame = from?.frames[index];
  if (!from || !frame) return; // a new sheet is still being decoded
  pen.setTransform(facing, 0, 0, 1, x, y);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(
    from.picture,
    frame.x,
    frame.y,
    frame.width,
    frame.height,
    frame.left,
    frame.top,
    frame.width,
    frame.height,
  );
  pen.resetTransform();
}

/** Draws character art, a letter to a pixel, with its bottom centre at (x, y). */
function stamp(
  pen: CanvasRenderingContext2D,
  rows: string[],
  x: number,
  y: number,
  inks: Record<string, string | undefined>,
) {
  rows.forEach((row, down) => {
    [...row].forEach((letter, across) => {
      const ink = inks[letter];
      if (!ink) return;
      pen.fillStyle = ink;
      pen.fillRect(x - (row.length >> 1) + across, y - rows.length + down, 1, 1);
    });
  });
}

/** Returns the soil's surface in a column: above row `y` if that is buried, and otherwise below it. */
function groundNear(land: Land, x: number, y: number): number {
  const isSoil = (row: number) => cellAt(land, "foreground", x, row).name === "Soil";
  let row = y;
  while (row > 0 && isSoil(row - 1)) row--;
  while (row < land.height && !isSoil(row)) row++;
  return row;
}
