// A canvas whose every pixel is one pixel of the screen, whatever the zoom or the device pixel ratio.

const MAX_STRIDE = 100;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The fewest CSS pixels that make a whole number of device pixels: 4 at a ratio of 1.25. */
function strideAt(ratio: number): number {
  const miss = (stride: number) => Math.abs(stride * ratio - Math.round(stride * ratio));
  let best = 1;
  for (let stride = 2; stride <= MAX_STRIDE; stride++) if (miss(stride) < miss(best) - 1e-4) best = stride;
  return best;
}

/**
 * A browser resamples a canvas unless its edges fall on whole pixels of both kinds. So this one overhangs its
 * holder, out to the nearest such edges, and `room` is the part of it that the holder covers.
 */
export class PixelCanvas {
  readonly context: CanvasRenderingContext2D;
  /** In the canvas's pixels. */
  room: Box = { x: 0, y: 0, width: 0, height: 0 };
  private corner = { x: 0, y: 0 }; // in the window's CSS pixels
  private fitted = "";

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly holder: HTMLElement,
  ) {
    this.context = contextOf(canvas);
  }

  /** Resizes the canvas to its holder. Returns true if it changed, which clears the picture. */
  fit(): boolean {
    const { left, top, right, bottom } = this.holder.getBoundingClientRect();
    const ratio = devicePixelRatio;
    const wanted = [left, top, right, bottom, ratio].join();
    if (wanted === this.fitted) return false;
    this.fitted = wanted;

    const stride = strideAt(ratio);
    const span = (from: number, to: number) => {
      const start = Math.floor(from / stride) * stride;
      const inset = Math.round((from - start) * ratio);
      const length = Math.round((to - start) * ratio) - inset;
      return { start, size: Math.ceil(to / stride) * stride - start, inset, length };
    };
    const across = span(left, right);
    const down = span(top, bottom);
    this.corner = { x: across.start, y: down.start };
    this.room = { x: across.inset, y: down.inset, width: across.length, height: down.length };
    this.canvas.width = Math.round(across.size * ratio);
    this.canvas.height = Math.round(down.size * ratio);
    Object.assign(this.canvas.style, {
      left: `${across.start}px`,
      top: `${down.start}px`,
      width: `${across.size}px`,
      height: `${down.size}px`,
    });
    this.context.imageSmoothingEnabled = false;
    return true;
  }

  fromWindow(x: number, y: number): { x: number; y: number } {
    return { x: (x - this.corner.x) * devicePixelRatio, y: (y - this.corner.y) * devicePixelRatio };
  }

  toWindow(x: number, y: number): { x: number; y: number } {
    return { x: this.corner.x + x / devicePixelRatio, y: this.corner.y + y / devicePixelRatio };
  }
}

export function contextOf(canvas: HTMLCanvasElement, settings?: CanvasRenderingContext2DSettings) {
  const context = canvas.getContext("2d", settings);
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}
