// Draws any number of figures, with one instanced mesh for each body part.
import {
  Color,
  DynamicDrawUsage,
  Group,
  InstancedInterleavedBuffer,
  InstancedMesh,
  InterleavedBufferAttribute,
  Matrix4,
  Vector3,
} from "three";
import type { PuppetState } from "../../protocol.gen";
import { Pose } from "../poses";
import { centreOf, type Figure, type Glow } from "./figure";
import { PARTS, type Part, partGeometry, REFERENCE_HEIGHT_M, STUMP_RADIUS_M } from "./geometry";
import { INSTANCE_ATTRIBUTES, SURFACE, skinMaterial } from "./skin";

const MAX_INSTANCES = 256;
const FLOATS_PER_INSTANCE = INSTANCE_ATTRIBUTES.length * 4;
const SURFACES: Partial<Record<Part, number>> = {
  head: SURFACE.face,
  chest: SURFACE.painted,
  abdomen: SURFACE.painted,
  pelvis: SURFACE.painted,
  strap: SURFACE.painted,
  stump: SURFACE.stump,
};
const SWELL: Partial<Record<Part, number>> = { chest: 1, abdomen: 0.7 };
const SAME_ON_ANY_BUILD: readonly Part[] = ["head", "hand", "foot"];
const STRAP_PAINT = [0.9, 0.2, 0.02];
const TREMBLE_M = 0.007;
const BLINK_EVERY_S = 4.3;

export class FigureRenderer extends Group {
  private readonly batches = new Map<Part, { mesh: InstancedMesh; looks: InstancedInterleavedBuffer }>();
  private readonly scratch = new Matrix4();

  /** `facets` is how many sides a limb has. */
  constructor(facets: number) {
    super();
    const material = skinMaterial();
    for (const part of PARTS) {
      const geometry = partGeometry(part, part === "head" ? facets + 6 : facets);
      const floats = new Float32Array(MAX_INSTANCES * FLOATS_PER_INSTANCE);
      const looks = new InstancedInterleavedBuffer(floats, FLOATS_PER_INSTANCE).setUsage(DynamicDrawUsage);
      for (const [index, name] of INSTANCE_ATTRIBUTES.entries()) {
        geometry.setAttribute(name, new InterleavedBufferAttribute(looks, 4, index * 4));
      }
      const mesh = new InstancedMesh(geometry, material, MAX_INSTANCES);
      Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false, count: 0 });
      this.batches.set(part, { mesh, looks });
      this.add(mesh);
    }
  }

  /** Of a figure that an avatar draws, this draws only the stumps and the tourniquets. */
  show(figures: Figure[], time: number, glow: Glow = () => 0): void {
    for (const { mesh } of this.batches.values()) mesh.count = 0;
    for (const figure of figures) this.addFigure(figure, time, glow);
    for (const { mesh, looks } of this.batches.values()) {
      mesh.visible = mesh.count > 0;
      mesh.instanceMatrix.needsUpdate = looks.needsUpdate = true;
    }
  }

  dispose(): void {
    for (const { mesh } of this.batches.values()) {
      mesh.geometry.dispose();
      mesh.dispose();
    }
  }

  private addFigure(figure: Figure, time: number, glow: Glow): void {
    const { puppet } = figure;
    const size = figure.height / REFERENCE_HEIGHT_M;
    const paint = new Color(figure.colour).toArray();
    const strain = puppet?.conscious ? puppet.strain : 0;
    const breath = puppet ? breathOf(puppet) : 0;
    const mood = puppet ? moodOf(puppet, time) : [0, 0, 1, 0];
    const state = [puppet?.pallor ?? 0, strain, puppet?.wet ? 1 : 0];

    figure.pieces.forEach((piece, index) => {
      const part = piece.segment.region.replace(/_[lr]$/, "") as Part;
      const { bruise, cut, burn } = piece.marks;
      const pain = puppet?.conscious ? piece.marks.pain : 0;
      const looks = (of: Part, colour = paint) => [
        ...[...colour, glow(figure, piece), pain, bruise, cut, burn],
        ...[...state, SURFACES[of] ?? SURFACE.wood, ...mood],
      ];
      const girth = SAME_ON_ANY_BUILD.includes(part) ? 1 : figure.girth;
      const swell = (SWELL[part] ?? 0) * breath;
      const scale = new Vector3(girth * (1 + swell), girth * (1 + swell * 0.45), 1 + swell * 0.2).multiplyScalar(size);
      const shake = (rate: number) => strain * TREMBLE_M * Math.sin(time * rate + index * 2.4);
      const at = new Vector3(shake(71), shake(83), 0).add(piece.pose.at);
      if (!figure.isSkinned) this.addPart(part, new Pose(at, piece.pose.rotation), scale, looks(part));

      const stoutness = piece.radius ? piece.radius / STUMP_RADIUS_M : /pelvis|thigh/.test(part) ? 1.35 * girth : 1;
      const thickness = new Vector3(size, size, size).multiplyScalar(stoutness);
      for (const stump of piece.stumps) this.addPart("stump", new Pose(stump), thickness, looks("stump"));
      if (piece.tied) {
        const middle = figure.isSkinned ? centreOf(piece, figure) : piece.pose.toWorld([0, 0, -0.1], size);
        const around = new Pose(middle, piece.pose.rotation);
        this.addPart("strap", around, thickness, looks("strap", STRAP_PAINT));
      }
    });
  }

  private addPart(part: Part, pose: Pose, scale: Vector3, looks: number[]): void {
    const batch = this.batches.get(part);
    if (!batch || batch.mesh.count === MAX_INSTANCES) return;
    batch.looks.set(looks, batch.mesh.count * FLOATS_PER_INSTANCE);
    batch.mesh.setMatrixAt(batch.mesh.count++, pose.matrix(scale, this.scratch));
  }
}

const lungsFull = (puppet: PuppetState) => 0.5 - 0.5 * Math.cos(2 * Math.PI * puppet.breath_phase);

/** Returns how far the chest has swollen. It is exaggerated, to be seen from a distance. */
function breathOf(puppet: PuppetState): number {
  return puppet.breath_depth > 0 ? (0.07 + 0.17 * puppet.breath_depth) * lungsFull(puppet) : 0;
}

function moodOf(puppet: PuppetState, time: number): number[] {
  const blinking = (time + puppet.height * 37 + puppet.name.length * 1.7) % BLINK_EVERY_S < 0.12;
  const open = blinking ? 0.05 : 1 - 0.5 * puppet.pallor;
  const eyes = puppet.alive ? (puppet.conscious ? open : 0) : -1;
  const panting = Math.max(puppet.breath_depth - 0.4, 0) * (0.4 + lungsFull(puppet));
  return [puppet.pain, puppet.adrenaline, eyes, panting];
}
