// Paces rendering and adapts its quality, so that the page stays responsive on a slow GPU or with none.

export type QualitySetting = "automatic" | "best" | "fastest";

export interface RenderQuality {
  /** Canvas pixels to a CSS pixel, where the screen has that many. */
  scale: number;
  inDetail: boolean;
  shadowPixels: number;
}

const BEST: RenderQuality = { scale: 2, inDetail: true, shadowPixels: 2048 };
const SHARP: RenderQuality = { scale: 1, inDetail: true, shadowPixels: 2048 };
const PLAIN: RenderQuality = { scale: 0.6, inDetail: false, shadowPixels: 0 };
const FASTEST: RenderQuality = { scale: 0.4, inDetail: false, shadowPixels: 0 };
const QUALITY_LEVELS: RenderQuality[] = [
  BEST,
  { scale: 1.5, inDetail: true, shadowPixels: 2048 },
  SHARP,
  { scale: 1, inDetail: false, shadowPixels: 1024 },
  { scale: 0.75, inDetail: false, shadowPixels: 1024 },
  PLAIN,
  { scale: 0.5, inDetail: false, shadowPixels: 0 },
];

// Milliseconds a frame: above the first, quality steps down a level, and below the second, back up.
const LIMITS_MS = { card: [60, 36], software: [180, 80] } as const;
const FRAMES_BETWEEN_STEPS = 8;
const MAX_REST_MS = 500;

export function isSoftwareRenderer(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2");
  const info = gl?.getExtension("WEBGL_debug_renderer_info");
  const renderer = gl && String(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
  return /swiftshader|llvmpipe|softpipe|software|basic render/i.test(renderer ?? "software");
}

export class AdaptiveQuality {
  private level: number;
  private fence: WebGLSync | null = null;
  private startedAt = 0;
  private restUntil = 0;
  private costsMs: number[] = [];
  /** Grows with each step down, so that a machine between two levels does not oscillate. */
  private backoff = 1;

  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly isSoftware: boolean,
  ) {
    this.level = isSoftware ? QUALITY_LEVELS.indexOf(PLAIN) : 0;
  }

  /** Returns the quality to render at. A still picture is rendered once, so it can be sharp. */
  renderQuality(quality: QualitySetting, still: boolean): RenderQuality {
    // Software has no cheap anti-aliasing, so its best is a larger picture shown smaller.
    if (quality === "best" && this.isSoftware) return { ...BEST, scale: 1.5 };
    const automatic = QUALITY_LEVELS[still ? Math.min(this.level, QUALITY_LEVELS.indexOf(SHARP)) : this.level] ?? PLAIN;
    const chosen = { best: BEST, fastest: FASTEST, automatic }[quality];
    return { ...chosen, scale: Math.min(chosen.scale, devicePixelRatio) };
  }

  /** Whether the last frame has finished on the GPU, and any idle time after it is over. */
  isReady(now: number): boolean {
    const { gl, fence } = this;
    const costMs = now - this.startedAt;
    if (fence) {
      const done = gl.isContextLost() || gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED;
      // A GPU runs a frame or two behind, and waiting for it would halve the frame rate.
      if (!done) return !this.isSoftware && costMs < LIMITS_MS.card[0];
      gl.deleteSync(fence);
      this.fence = null;
      this.adapt(costMs);
      // Software drawing takes the same cores as the panels and the simulation do.
      if (this.isSoftware) this.restUntil = now + Math.min(costMs, MAX_REST_MS);
    }
    return now >= this.restUntil;
  }

  noteFrame(now: number): void {
    if (this.fence) return;
    this.fence = this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    this.startedAt = now;
    this.gl.flush();
  }

  private adapt(costMs: number): void {
    if (this.costsMs.push(costMs) < FRAMES_BETWEEN_STEPS) return;
    const [tooSlow, fastEnough] = LIMITS_MS[this.isSoftware ? "software" : "card"];
    const recent = this.costsMs.slice(-FRAMES_BETWEEN_STEPS).sort((a, b) => a - b);
    const usual = recent[FRAMES_BETWEEN_STEPS / 2] ?? 0; // the median, since one hitch proves nothing
    const waited = this.costsMs.length >= FRAMES_BETWEEN_STEPS * this.backoff;
    if (usual > tooSlow) {
      this.level = Math.min(this.level + 1, QUALITY_LEVELS.length - 1);
      this.backoff = Math.min(this.backoff * 3, 200);
    } else if (!waited) return;
    else if (usual < fastEnough) this.level = Math.max(this.level - 1, 0);
    this.costsMs = [];
  }
}
