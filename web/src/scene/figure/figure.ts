// A figure is anything made of regions that is drawn: a puppet, a severed limb, or the preview of a new puppet.
import { Quaternion, Vector3 } from "three";
import { bytesOf } from "../../net/bytes";
import type { LimbState, PuppetState, Segment, Skin, SortEntry } from "../../protocol.gen";
import { Pose, UP } from "../poses";

const RIG_HEIGHT_M = 1.75;
const HEAD_RADIUS_M = 0.12;
const MARKS_PER_REGION = 5;
const LIMB_ROOTS: Record<string, string> = {
  arm_l: "upper_arm_l",
  arm_r: "upper_arm_r",
  leg_l: "thigh_l",
  leg_r: "thigh_r",
};

export interface Piece {
  segment: Segment;
  pose: Pose;
  /** Each 0..1. */
  marks: { pain: number; bruise: number; cut: number; burn: number; bleeding: number };
  /** Where lost limbs hung, in the world. */
  stumps: Vector3[];
  tied: boolean;
  /** On an avatar: of its stumps, or of the limb under its tourniquet, at the rig's height. */
  radius?: number;
}

export interface Figure {
  name: string;
  colour: string;
  height: number;
  /** The factor on the rig's lengths. */
  scale: number;
  girth: number;
  pieces: Piece[];
  puppet?: PuppetState;
  skin?: Skin | null;
  /** For a figure at rest, in place of its skin's nodes: the ground under it, and the way that it faces. */
  stance?: Pose;
  /** Whether an avatar draws it, and its pieces are the avatar's. */
  isSkinned?: boolean;
}

/** Gives each piece's highlight, such as the one under the pointer. */
export type Glow = (figure: Figure, piece: Piece) => number;

const UNMARKED = { pain: 0, bruise: 0, cut: 0, burn: 0, bleeding: 0 };
const plain = (segment: Segment, pose: Pose): Piece => ({ segment, pose, marks: UNMARKED, stumps: [], tied: false });

export function puppetFigure(puppet: PuppetState, poses: Pose[], rig: Segment[]): Figure {
  const { name, colour, height, girth, missing } = puppet;
  const scale = height / RIG_HEIGHT_M;
  const bytes = bytesOf(puppet.marks);
  const pieces = rig.flatMap((segment, index): Piece[] => {
    const pose = poses[index];
    if (!pose || missing.includes(segment.region)) return [];
    const mark = (offset: number) => (bytes[index * MARKS_PER_REGION + offset] ?? 0) / 255;
    const marks = { pain: mark(0), bruise: mark(1), cut: mark(2), burn: mark(3), bleeding: mark(4) };
    const stumps = rig
      .filter((child) => child.parent === segment.region && missing.includes(child.region))
      .map((child) => pose.toWorld(child.joint_in_parent, scale));
    const tied = puppet.tourniquets.some((limb) => LIMB_ROOTS[limb] === segment.region);
    return [{ segment, pose, marks, stumps, tied }];
  });
  return { name, colour, height, scale, girth, pieces, puppet, skin: puppet.skin };
}

export function limbFigure(limb: LimbState, poses: Pose[], rig: Segment[]): Figure {
  const pieces = limb.regions.flatMap((region, index) => {
    const segment = rig.find((each) => each.region === region);
    const pose = poses[index];
    return segment && pose ? [{ ...plain(segment, pose), stumps: index === 0 ? [pose.at] : [] }] : [];
  });
  return { ...limb, scale: limb.height / RIG_HEIGHT_M, pieces };
}

/** Returns a figure of a sort, standing in the rest pose. */
export function restingFigure(sort: SortEntry, rig: Segment[], at: Vector3, facing: number): Figure {
  const scale = sort.height / RIG_HEIGHT_M;
  const rotation = new Quaternion().setFromAxisAngle(UP, facing);
  const jointOf = (segment: Segment | undefined): Vector3 =>
    segment
      ? new Vector3(...segment.joint_in_parent).add(jointOf(rig.find(({ region }) => region === segment.parent)))
      : new Vector3();
  const root = new Pose(at, rotation);
  const pieces = rig.map((segment) =>
    plain(segment, new Pose(root.toWorld(jointOf(segment).toArray(), scale), rotation)),
  );
  const skin = sort.avatar === null ? null : { avatar: sort.avatar, nodes: "" };
  return { name: "", colour: sort.colour, height: sort.height, scale, girth: 1, pieces, skin, stance: root };
}

export const pieceOf = (figure: Figure | undefined, region: string): Piece | undefined =>
  figure?.pieces.find(({ segment }) => segment.region === region);

/** How much farther than the mannequin's an avatar's head reaches from its centre, for what hovers round it. */
export function extraHeadRoom(figure: Figure | undefined): number {
  const head = figure?.isSkinned && pieceOf(figure, "head");
  return head ? Math.max(Math.max(...head.segment.shape.size) * figure.scale - HEAD_RADIUS_M, 0) : 0;
}

export const centreOf = ({ pose, segment }: Piece, figure: Figure): Vector3 =>
  pose.toWorld(segment.shape.at, figure.scale);
