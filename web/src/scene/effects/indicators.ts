// Status effects around a puppet (sweat, stars, smoke, drips), and the marker of its goal.
import { Vector3 } from "three";
import { centreOf, extraHeadRoom, type Figure, pieceOf } from "../figure/figure";
import { ballistic, emit, scatter, seedOf, TINTS } from "./particles";
import type { Sprites } from "./Sprites";

const SWEATS_FROM_STRAIN = 0.15;
const SMOKES_FROM_BURN = 0.15;
const TRAIL_STEP_M = 0.22;

export function drawIndicators(sprites: Sprites, time: number, figure: Figure): void {
  const { puppet } = figure;
  const headPiece = pieceOf(figure, "head");
  if (!puppet || !headPiece) return;
  const head = centreOf(headPiece, figure);
  const seed = seedOf(figure.name);
  const room = extraHeadRoom(figure);

  if (puppet.conscious && puppet.strain > SWEATS_FROM_STRAIN) {
    emit(time, Math.ceil(5 * puppet.strain), 0.7, seed, (age, own) => {
      const away = scatter(own).setZ(0).setLength(0.45);
      const from = head
        .clone()
        .addScaledVector(away, 0.22 + room / 0.45)
        .setZ(head.z + 0.06);
      sprites.addBillboard("flame", ballistic(from, away.setZ(1.3), age * 0.33), 0.028 * (1 - age ** 3), TINTS.water);
    });
  }
  if (puppet.alive && !puppet.conscious) {
    for (let index = 0; index < 3; index++) {
      const bearing = time * 2.5 + (index * 2 * Math.PI) / 3;
      const at = new Vector3(Math.cos(bearing), Math.sin(bearing)).multiplyScalar(0.16 + room / 2);
      at.setZ(0.2 + room).add(head);
      sprites.addBillboard("star", at, 0.05, TINTS.yellow);
    }
  }
  figure.pieces.forEach((piece, index) => {
    const at = centreOf(piece, figure);
    if (piece.marks.burn > SMOKES_FROM_BURN && piece.marks.pain > 0.5) {
      emit(time, 2, 1.4, seed + index, (age, own) => {
        const wisp = scatter(own).multiplyScalar(0.06).add(at);
        sprites.addBillboard(
          "glow",
          wisp.setZ(at.z + 0.5 * age),
          0.05 + 0.1 * age,
          TINTS.smoke,
          0.35 * Math.sin(Math.PI * age),
        );
      });
    }
    if (puppet.wet) {
      emit(time, 1, 0.9, seed + index, (age, own) => {
        const drop = ballistic(scatter(own).multiplyScalar(0.1).add(at), new Vector3(), age * 0.35);
        sprites.addBillboard("flame", drop, 0.018, TINTS.water, 1 - age);
      });
    }
  });
}

/** A beacon at the goal, and for the chosen puppet a dotted line to it. */
export function drawGoal(sprites: Sprites, time: number, goal: Vector3, ground: Vector3, from: Vector3 | null): void {
  if (goal.z - ground.z > 0.15) {
    sprites.addBillboard("ring", goal, 0.07, TINTS.marker, 0.9);
    return;
  }
  sprites.addFlat("disc", ground, 0.3, TINTS.marker, 0.3);
  sprites.addFlat("ring", ground, 0.3, TINTS.marker);
  emit(time, 1, 1.2, 0, (age) => sprites.addFlat("ring", ground, 0.3 + 0.25 * age, TINTS.marker, 1 - age));
  sprites.addBillboard("star", ground.clone().setZ(ground.z + 0.35 + 0.04 * Math.sin(time * 4)), 0.13, TINTS.marker);
  if (!from) return;
  const distance = from.distanceTo(ground);
  for (let along = 0.5 + ((time * 0.3) % TRAIL_STEP_M); along < Math.min(distance - 0.35, 40); along += TRAIL_STEP_M) {
    sprites.addFlat("disc", from.clone().lerp(ground, along / distance), 0.03, TINTS.marker, 0.9);
  }
}
