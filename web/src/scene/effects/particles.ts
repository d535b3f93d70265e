// Particles keep no state: each is a function of the world's time, so pausing, slowing and scrubbing need no care.
import { Vector3 } from "three";
import type { Tint } from "./Sprites";

export const TINTS = {
  white: [1, 1, 1],
  core: [1, 0.96, 0.66],
  yellow: [1, 0.78, 0.16],
  orange: [1, 0.45, 0.08],
  ember: [0.86, 0.18, 0.06],
  smoke: [0.26, 0.24, 0.25],
  water: [0.25, 0.62, 0.98],
  electric: [0.55, 0.9, 1],
  blood: [0.8, 0.07, 0.15],
  pool: [0.62, 0.05, 0.12],
  care: [0.25, 0.85, 0.55],
  marker: [1, 0.66, 0.2],
} as const satisfies Record<string, Tint>;

/** Hashes a seed to a number in 0..1. */
export function hash01(seed: number): number {
  const noise = Math.sin(seed * 12.9898) * 43758.5453;
  return noise - Math.floor(noise);
}

/** A point in the unit ball, the same for the same seed. */
export function scatter(seed: number): Vector3 {
  const bearing = hash01(seed) * 2 * Math.PI;
  const height = hash01(seed + 0.37) * 2 - 1;
  const across = Math.sqrt(1 - height * height);
  const point = new Vector3(across * Math.cos(bearing), across * Math.sin(bearing), height);
  return point.multiplyScalar(Math.cbrt(hash01(seed + 0.71)));
}

export const seedOf = (name: string): number =>
  [...name].reduce((sum, each) => (sum * 31 + each.charCodeAt(0)) % 997, 7);

/** A steady flow of `count` particles. Each is drawn with its age in 0..1, and a seed that lasts its life. */
export function emit(
  time: number,
  count: number,
  life: number,
  seed: number,
  draw: (age: number, seed: number) => void,
) {
  for (let index = 0; index < count; index++) {
    const lives = time / life + hash01(seed + index);
    draw(lives % 1, seed + index * 7.13 + (Math.floor(lives) % 64) * 1.77);
  }
}

export function ballistic(from: Vector3, velocity: Vector3, seconds: number): Vector3 {
  const at = from.clone().addScaledVector(velocity, seconds);
  return at.setZ(at.z - 4.9 * seconds * seconds);
}

export function blend([r, g, b]: Tint, to: Tint, share: number): Tint {
  const part = Math.min(Math.max(share, 0), 1);
  return [r + (to[0] - r) * part, g + (to[1] - g) * part, b + (to[2] - b) * part];
}
