// The particles that an object emits while it burns, heats, sprays, shocks or lures.
import { Box3, Vector3 } from "three";
import type { ObjectEntry, ObjectState } from "../../protocol.gen";
import type { Prop } from "../Prop";
import { ballistic, blend, emit, hash01, scatter, seedOf, TINTS } from "./particles";
import type { Sprites } from "./Sprites";

export function drawEmitters(sprites: Sprites, time: number, state: ObjectState, kind: ObjectEntry, prop: Prop): void {
  const box = emittingBounds(kind, prop).applyMatrix4(prop.matrixWorld);
  const centre = box.getCenter(new Vector3());
  const size = box.getSize(new Vector3());
  const seed = seedOf(state.name);
  const top = centre.clone().setZ(box.max.z);
  const base = centre.clone().setZ(box.min.z);
  const radius = Math.max(size.x, size.y) / 2;
  const does = (behaviour: string) => state.on && kind.behaviours.includes(behaviour);

  if (state.fire > 0) {
    const glow = kind.behaviours.includes("fits") ? 0 : 0.5 * state.fire; // it is drawn on the ground
    sprites.addFlat("glow", base, radius + 0.55 + 0.05 * Math.sin(time * 11 + seed), TINTS.orange, glow);
    drawFire(sprites, time, centre.clone().lerp(top, 0.5), Math.min(radius, 0.6), state.fire, seed);
  }
  if (does("heats") && !state.wet) drawHeat(sprites, time, top, radius, seed);
  if (does("douses") && kind.usable) {
    drawSpray(sprites, time, top, base, kind.reach, seed);
  }
  if (does("shocks")) {
    emit(time, 5, 0.25, seed, (age, own) => {
      const at = scatter(own).multiply(size).multiplyScalar(0.5).add(top);
      sprites.addBillboard("star", at.setZ(top.z + 0.05), 0.09 * (1 - age), TINTS.electric);
    });
  }
  if (does("explodes")) {
    const fuse = prop.localToWorld(prop.bounds.getCenter(new Vector3()).setZ(prop.bounds.max.z));
    sprites.addBillboard("star", fuse, 0.1 + 0.04 * Math.sin(time * 40), TINTS.core);
    emit(time, 10, 0.35, seed, (age, own) => {
      sprites.addBillboard(
        "disc",
        ballistic(fuse, scatter(own).multiplyScalar(1.6), age * 0.3),
        0.014 * (1 - age),
        TINTS.yellow,
      );
    });
  }
  if (does("lures") && !does("heats")) {
    emit(time, 1, 1.6, seed, (age) => sprites.addFlat("ring", base, 0.25 + 0.6 * age, TINTS.white, 0.8 * (1 - age)));
  }
}

/** Only the active parts of a thing for the hand emit. */
function emittingBounds({ behaviours, shapes }: ObjectEntry, prop: Prop): Box3 {
  const active = behaviours.includes("fits") ? shapes.filter((shape) => shape.active) : [];
  if (active.length === 0) return prop.bounds.clone();
  return new Box3().setFromPoints(active.map(({ at }) => new Vector3(...at))).expandByScalar(0.06);
}

/** Draws flames in three layers, the hottest innermost, under a little smoke. */
export function drawFire(sprites: Sprites, time: number, at: Vector3, radius: number, blaze: number, seed: number) {
  const height = (0.35 + 1.5 * radius) * (0.4 + 0.6 * blaze);
  emit(time, 6, 2.4, seed, (age, own) => {
    const puff = scatter(own)
      .multiplyScalar(radius * 0.5 + age * 0.3)
      .add(at);
    puff.add({ x: age * age * 0.5, y: 0, z: height * 0.8 + age * 1.4 });
    sprites.addBillboard("glow", puff, radius * 0.6 + 0.4 * age, TINTS.smoke, 0.4 * blaze * Math.sin(Math.PI * age));
  });
  [TINTS.ember, TINTS.orange, TINTS.core].forEach((tint, coat) => {
    const inward = 1 - 0.27 * coat;
    emit(time, 11 - 2 * coat, 0.7, seed + coat * 50, (age, own) => {
      const tongue = scatter(own).multiplyScalar(radius * 0.85 * inward * (1 - 0.6 * age));
      tongue.setZ(age * height * inward).add(at);
      const width = (0.1 + 0.6 * radius) * inward * (0.4 + 0.6 * blaze) * Math.min(age * 7, 1) * (1 - age * age);
      sprites.addBillboard(
        "flame",
        tongue,
        width,
        blend(tint, TINTS.yellow, coat === 1 ? 0.6 - age : 0.35 * age),
        0.92,
      );
    });
  });
  emit(time, 5, 1.3, seed + 9, (age, own) => {
    const spark = scatter(own)
      .multiplyScalar(radius + age * 0.3)
      .add(at);
    sprites.addBillboard("disc", spark.setZ(at.z + age * height * 2), 0.014 * (1 - age), TINTS.yellow);
  });
}

function drawHeat(sprites: Sprites, time: number, top: Vector3, radius: number, seed: number): void {
  emit(time, 7, 1.5, seed, (age, own) => {
    const wisp = scatter(own)
      .multiplyScalar(radius * 0.7)
      .add(top);
    wisp.setZ(top.z + 0.03 + age * 0.45).x += 0.025 * Math.sin(age * 9 + own);
    sprites.addBillboard("glow", wisp, 0.04 + 0.05 * age, TINTS.orange, 0.4 * Math.sin(Math.PI * age));
  });
}

function drawSpray(sprites: Sprites, time: number, top: Vector3, base: Vector3, reach: number, seed: number): void {
  const FLIGHT_S = 1.1;
  sprites.addFlat("disc", base, reach, TINTS.water, 0.22);
  emit(time, 220, FLIGHT_S, seed, (age, own) => {
    const bearing = (Math.floor(hash01(own) * 6) * Math.PI) / 3 + (time - age * FLIGHT_S) * 1.5;
    const outward = (reach / FLIGHT_S) * (0.6 + 0.4 * hash01(own + 1));
    const velocity = new Vector3(Math.cos(bearing) * outward, Math.sin(bearing) * outward, 4.9 * FLIGHT_S);
    const tint = blend(TINTS.water, TINTS.white, 0.35 * hash01(own + 2));
    sprites.addBillboard("disc", ballistic(top, velocity, age * FLIGHT_S), 0.016 + 0.016 * age, tint, 0.9);
  });
}
