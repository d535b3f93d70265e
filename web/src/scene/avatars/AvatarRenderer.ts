// Draws the figures that have an avatar, and moves their pieces onto it, so that picking and effects follow it.
import { Group, type Material, type Object3D, SkinnedMesh, Vector3 } from "three";
import type { Segment } from "../../protocol.gen";
import type { Figure, Glow, Piece } from "../figure/figure";
import { Pose } from "../poses";
import { type Model, rotationOf } from "./Model";
import { avatarMaterial, Looks } from "./material";
import { meshesOf, Nodes } from "./nodes";

const TELEPORT_M = 1.5;
// Of the limb at its widest. A stump as wide as that would look like a knob, and a strap would hang loose.
const STUMP_SHARE = 0.78;
const STRAP_SHARE = 0.9;

export class AvatarRenderer extends Group {
  private copies = new Map<string, Copy>();

  /** A figure whose model is not among these is left as a mannequin. */
  constructor(private readonly models: ReadonlyMap<string, Model>) {
    super();
  }

  /** Eases each avatar `share` of the way to its pose, and returns the figures as they are then drawn. */
  show(figures: Figure[], rig: Segment[], share: number, glow: Glow = () => 0): Figure[] {
    const before = this.copies;
    this.copies = new Map();
    const shown = figures.map((figure) => {
      const model = this.models.get(figure.skin?.avatar ?? "");
      if (!model) return figure;
      const key = `${figure.skin?.avatar} ${figure.name}`;
      const copy = before.get(key) ?? new Copy(model);
      before.delete(key);
      this.copies.set(key, copy);
      if (!copy.root.parent) this.add(copy.root);
      copy.paint(figure, rig, glow);
      return copy.pose(figure, rig, share);
    });
    for (const copy of before.values()) copy.dispose();
    return shown;
  }

  dispose(): void {
    this.show([], [], 1);
  }
}

class Copy {
  readonly root: Object3D;
  private readonly nodes: Nodes;
  private readonly looks = new Looks();
  private last: { regions: string; at: Vector3 } | null = null;

  constructor(private readonly model: Model) {
    this.root = model.copy();
    this.nodes = new Nodes(this.root);
    for (const mesh of meshesOf(this.root)) mesh.material = avatarMaterial(mesh, this.looks);
  }

  pose(figure: Figure, rig: Segment[], share: number): Figure {
    const { root, last } = this;
    const { stance, pieces, skin } = figure;
    const now = {
      regions: pieces.map(({ segment }) => segment.region).join(),
      at: pieces[0]?.pose.at ?? new Vector3(),
    };
    const isSteady = last?.regions === now.regions && last.at.distanceTo(now.at) < TELEPORT_M;
    this.last = now;
    if (stance) {
      root.position.copy(stance.at);
      root.quaternion.copy(stance.rotation);
      root.scale.setScalar(figure.scale);
    }
    this.nodes.pose(stance ? this.model.standing : (skin?.nodes ?? ""), isSteady && !stance ? share : 1);
    return { ...figure, girth: 1, isSkinned: true, pieces: pieces.flatMap((piece) => this.fitted(piece, figure, rig)) };
  }

  paint(figure: Figure, rig: Segment[], glow: Glow): void {
    const { puppet } = figure;
    const { marks, glows, state } = this.looks;
    for (const each of marks) each.set(0, 0, 0, 0);
    glows.fill(0);
    for (const piece of figure.pieces) {
      const { pain, bruise, cut, burn } = piece.marks;
      // With no bone of its own, the abdomen shows on the chest.
      const region = this.nodes.boneOf(piece.segment.region) ? piece.segment.region : "chest";
      const index = rig.findIndex((segment) => segment.region === region);
      marks[index]?.max({ x: puppet?.conscious ? pain : 0, y: bruise, z: cut, w: burn });
      glows[index] = Math.max(glows[index] ?? 0, glow(figure, piece));
    }
    state.set(puppet?.pallor ?? 0, puppet?.conscious ? puppet.strain : 0, Number(puppet?.wet ?? false));
  }

  dispose(): void {
    this.root.removeFromParent();
    for (const mesh of meshesOf(this.root)) {
      (mesh.material as Material).dispose();
      if (mesh instanceof SkinnedMesh) mesh.skeleton.dispose();
    }
  }

  private fitted(piece: Piece, figure: Figure, rig: Segment[]): Piece[] {
    const { region } = piece.segment;
    const [bone, fit] = [this.nodes.boneOf(region), this.model.fits.get(region)];
    if (!bone || !fit) return [piece];
    const jointOf = (object: Object3D) => new Vector3().setFromMatrixPosition(object.matrixWorld);
    const pose = new Pose(jointOf(bone), rotationOf(bone).multiply(fit.toBone));
    const isLost = ({ region: child, parent }: Segment) => parent === region && figure.puppet?.missing.includes(child);
    const cuts = figure.puppet ? rig.filter(isLost).map((child) => child.region) : piece.stumps.map(() => region);
    const stumps = cuts.flatMap((cut) => this.nodes.boneOf(cut) ?? []).map(jointOf);
    const [depth = 0, width = 0] = (this.model.fits.get(cuts[0] ?? region) ?? fit).segment.shape.size;
    const radius = cuts.length > 0 ? STUMP_SHARE * Math.min(depth, width) : (STRAP_SHARE * (depth + width)) / 2;
    if (!figure.puppet) stumps[0]?.copy(pose.toWorld([0, 0, -0.35 * radius], figure.scale)); // sunk into the limb
    return [{ ...piece, segment: fit.segment, pose, stumps, radius }];
  }
}
