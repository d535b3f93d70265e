// The brief effects that the server announces: blasts, shots, splashes and the like.
import { Vector3 } from "three";
import type { Effect } from "../../protocol.gen";
import { ballistic, blend, hash01, scatter, TINTS } from "./particles";
import type { Form, Sprites, Tint } from "./Sprites";

const MAX_KEPT = 200;

interface Burst {
  kind: Effect["kind"];
  at: Vector3;
  direction: Vector3;
  size: number;
  born: number;
  seed: number;
}

/** `age` runs from 0 to 1 over the burst's life. */
type Draw = (sprites: Sprites, burst: Burst, age: number) => void;

const eased = (age: number) => 1 - (1 - age) ** 3;

function each(burst: Burst, count: number, draw: (away: Vector3, luck: number) => void): void {
  for (let index = 0; index < count; index++) draw(scatter(burst.seed + index * 3.1), hash01(burst.seed - index));
}

function spray(form: Form, tint: Tint, count: number, speed: number, radius: number): Draw {
  return (sprites, burst, age) =>
    each(burst, count, (away, luck) => {
      const velocity = away.addScaledVector(burst.direction, 0.6).multiplyScalar(speed);
      const at = ballistic(burst.at, velocity.setZ(velocity.z + 0.6 * speed), age * STYLES[burst.kind].seconds);
      sprites.addBillboard(form, at, radius * (0.5 + luck) * (1 - age * age), tint);
    });
}

function puffs(tint: Tint, rise: number): Draw {
  return (sprites, burst, age) =>
    each(burst, 8, (away, luck) => {
      const size = Math.min(Math.max(burst.size, 0.15), 0.8);
      const at = away.multiplyScalar(size * eased(age)).add(burst.at);
      sprites.addBillboard(
        "glow",
        at.setZ(at.z + rise * age),
        size * (0.5 + 0.6 * luck + age * 0.6),
        tint,
        0.8 * (1 - age),
      );
    });
}

const blast: Draw = (sprites, burst, age) => {
  const { at, size } = burst;
  const quick = Math.min(age * 3, 1);
  // Each billow rises clear of the ground, which would otherwise slice it.
  const billow = (away: Vector3, reach: number, radius: number) => {
    const centre = away
      .setZ(Math.abs(away.z) * 1.3)
      .multiplyScalar(reach)
      .add(at);
    return centre.setZ(centre.z + 0.7 * radius + age);
  };
  sprites.addBillboard("ring", at, size * eased(quick), TINTS.white, 0.7 * (1 - quick), true);
  each(burst, 18, (away, luck) => {
    const radius = size * (0.12 + 0.14 * luck) * eased(age);
    sprites.addBillboard("glow", billow(away, size * 0.42 * eased(age), radius), radius * 1.3, TINTS.smoke, 1 - age);
  });
  [TINTS.ember, TINTS.orange, TINTS.yellow, TINTS.core].forEach((tint, coat) => {
    const heat = Math.min(age * (1.9 + coat * 0.35), 1);
    each(burst, 34, (away, luck) => {
      const radius = size * (0.05 + 0.06 * luck) * (1 - 0.15 * coat) * Math.min(0.5 + heat * 5, 1) * (1 - heat ** 2);
      const centre = billow(away, size * (0.33 - 0.045 * coat) * eased(heat), radius);
      sprites.addBillboard("disc", centre, radius, blend(tint, TINTS.yellow, 0.45 * luck - 0.3 * heat), 0.85);
    });
  });
  SHRAPNEL(sprites, burst, age);
  sprites.addBillboard("glow", at.clone().setZ(at.z + size * 0.2), size * 0.55, TINTS.core, 1 - age * 5);
};

const SHRAPNEL = spray("star", TINTS.yellow, 28, 7, 0.07);

const shot: Draw = (sprites, { at, direction }, age) => {
  for (let index = 0; index < 80; index++) {
    const along = at.clone().addScaledVector(direction, -0.02 * index);
    sprites.addBillboard("disc", along, 0.012, TINTS.core, (1 - age) * (1 - index / 80));
  }
  sprites.addBillboard("star", at.clone().addScaledVector(direction, -0.15), 0.3 * (1 - age), TINTS.core);
};

function ripples(count: number, tint: Tint, largest: number): Draw {
  return (sprites, { at }, age) => {
    for (let index = 0; index < count; index++) {
      sprites.addBillboard("ring", at, largest * eased(age) * (1 - index / count), tint, 0.9 * (1 - age));
    }
  };
}

const STYLES: Record<Effect["kind"], { seconds: number; draw: Draw }> = {
  blast: { seconds: 1.6, draw: blast },
  shot: { seconds: 0.25, draw: shot },
  spark: { seconds: 0.45, draw: spray("star", TINTS.core, 12, 1.8, 0.06) },
  sound: { seconds: 0.7, draw: ripples(3, TINTS.white, 1.1) },
  splash: { seconds: 0.8, draw: spray("disc", TINTS.water, 70, 3, 0.04) },
  steam: { seconds: 1.5, draw: puffs(TINTS.white, 1) },
  blood: { seconds: 0.7, draw: spray("disc", TINTS.blood, 22, 1.9, 0.024) },
  treat: { seconds: 0.7, draw: spray("star", TINTS.care, 12, 1.6, 0.07) },
  launch: { seconds: 0.4, draw: puffs(TINTS.white, 0.1) },
  poke: { seconds: 0.4, draw: ripples(2, TINTS.white, 0.24) },
  ash: { seconds: 1.6, draw: puffs(TINTS.smoke, 0.7) },
};

export class Bursts {
  private bursts: Burst[] = [];

  add({ kind, at, direction, size }: Effect, time: number): void {
    const heading = new Vector3(...(direction ?? [0, 0, 0])).normalize();
    const burst = { kind, at: new Vector3(...at), direction: heading, size, born: time, seed: Math.random() * 100 };
    this.bursts = [...this.bursts, burst].slice(-MAX_KEPT);
  }

  /** Drops the bursts after `time`. Finished ones are otherwise kept, for a scrub back to show. */
  forgetAfter(time: number): void {
    this.bursts = this.bursts.filter(({ born }) => born <= time);
  }

  draw(sprites: Sprites, time: number, withBlood: boolean): void {
    for (const burst of this.bursts) {
      const { seconds, draw } = STYLES[burst.kind];
      const age = (time - burst.born) / seconds;
      if (age >= 0 && age < 1 && (withBlood || burst.kind !== "blood")) draw(sprites, burst, age);
    }
  }
}
