// Stylised blood: bright beads that leave a wound with the pulse, and flat pools where they land.
import type { Vector3 } from "three";
import { centreOf, type Figure } from "../figure/figure";
import { ballistic, emit, scatter, seedOf, TINTS } from "./particles";
import type { Sprites } from "./Sprites";

const MAX_POOLS = 400;
const POOL_EVERY_S = 0.25;
const MERGE_WITHIN_M = 0.09;
const WIDEST_POOL_M = 0.5;
const SPREAD_S = 0.5;

interface Pool {
  at: Vector3;
  radius: number;
  grownFrom: number;
  born: number;
}

export class Blood {
  private pools: Pool[] = [];
  private readonly lastPools = new Map<string, Pool>();

  constructor(private readonly surfaceUnder: (point: Vector3) => Vector3) {}

  forgetAfter(time: number): void {
    if (!this.pools.some(({ born }) => born > time)) return;
    this.pools = this.pools.filter(({ born }) => born <= time);
    this.lastPools.clear();
  }

  drawPools(sprites: Sprites, time: number): void {
    for (const { at, radius, grownFrom, born } of this.pools) {
      const spread = Math.min((time - born) / SPREAD_S, 1);
      if (spread >= 0) sprites.addFlat("disc", at, grownFrom + (radius - grownFrom) * spread, TINTS.pool);
    }
  }

  drawWounds(sprites: Sprites, time: number, figure: Figure): void {
    for (const piece of figure.pieces) {
      const { bleeding } = piece.marks;
      if (bleeding === 0) continue;
      const centre = centreOf(piece, figure);
      (piece.stumps.length ? piece.stumps : [centre]).forEach((wound, index) => {
        const name = `${figure.name} ${piece.segment.region} ${index}`;
        const outward = wound.clone().sub(centre).normalize();
        const pulse = 0.5 + 0.5 * Math.exp(-3 * (figure.puppet?.beat_phase ?? 1));
        emit(time, Math.ceil(2 + 20 * bleeding), 0.5, seedOf(name), (age, own) => {
          const velocity = scatter(own)
            .multiplyScalar(0.6)
            .add(outward)
            .multiplyScalar(0.4 + bleeding);
          const at = ballistic(wound, velocity.setZ(velocity.z + 1.6 * bleeding), age * 0.5);
          sprites.addBillboard("disc", at, (0.012 + 0.014 * bleeding) * pulse * (1.2 - 0.5 * age), TINTS.blood);
        });
        this.drip(name, wound, bleeding, time);
      });
    }
  }

  /** A wound that stays put widens its pool, and one that moves leaves a trail. */
  private drip(name: string, wound: Vector3, bleeding: number, time: number): void {
    const last = this.lastPools.get(name);
    if (last && time - last.born < POOL_EVERY_S) return;
    const area = 0.03 * bleeding * Math.min(time - (last?.born ?? time - POOL_EVERY_S), 1);
    const stays =
      last && Math.hypot(last.at.x - wound.x, last.at.y - wound.y) < Math.max(MERGE_WITHIN_M, last.radius * 0.7);
    if (stays && last.radius >= WIDEST_POOL_M) return;
    const grownFrom = stays ? last.radius : 0;
    const at = stays ? last.at : this.surfaceUnder(scatter(time).multiplyScalar(0.04).setZ(0).add(wound));
    const pool = { at, grownFrom, radius: Math.sqrt(grownFrom ** 2 + area), born: time };
    // One pool in every second or so is kept under its successor, for a scrub back to find.
    if (stays && Math.floor(time) === Math.floor(last.born) && this.pools.includes(last)) Object.assign(last, pool);
    else {
      this.pools = [...this.pools, pool].slice(-MAX_POOLS);
      this.lastPools.set(name, pool);
    }
  }
}
