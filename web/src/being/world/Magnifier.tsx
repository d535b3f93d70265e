import { cellAt, colourOfCell, land } from "./assets";
import { cameraOn, type Point } from "./camera";
import type { PixelCanvas } from "./PixelCanvas";
import { Viewport } from "./Viewport";

const MAGNIFIED = 8;
const LAYERS = { Foreground: "foreground", Background: "background" } as const;

/** Magnifies a pixel and shows its cell types, on the side of the pointer that has more room. */
export function Magnifier({ at, beside }: { at: Point; beside: Point }) {
  const world = land.value;
  if (!world) return null;
  const aim = ({ room }: PixelCanvas) => cameraOn(room, at, Math.round(MAGNIFIED * devicePixelRatio));
  const across = beside.x < innerWidth / 2 ? { left: `${beside.x}px` } : { right: `${innerWidth - beside.x}px` };
  return (
    <div class="loupe panel" role="status" aria-label="Pixel" style={{ ...across, top: `${beside.y}px` }}>
      <div class="lens">
        <Viewport aim={aim} />
      </div>
      <ul class="pairs">
        <li>
          <span>Pixel</span>{" "}
          <span>
            {at.x}, {at.y}
          </span>
        </li>
        {Object.entries(LAYERS).map(([title, layer]) => {
          const { name, value } = cellAt(world, layer, at.x, at.y);
          return (
            <li key={layer}>
              <span>{title}</span>{" "}
              <span>
                <i class="dot" style={{ background: colourOfCell(name) ?? "none" }} /> <b>{name}</b> {value}
              </span>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
