import { Matrix4, Quaternion, Vector3 } from "three";
import { floatsOf } from "../net/bytes";

export type Triple = [number, number, number];

const FLOATS_PER_POSE = 7;
const TELEPORT_M = 1.5;

export const UP = new Vector3(0, 0, 1);
const ONE = new Vector3(1, 1, 1);

export class Pose {
  constructor(
    readonly at = new Vector3(),
    readonly rotation = new Quaternion(),
  ) {}

  /** The wire has w first, and three.js has it last. */
  static from(numbers: ArrayLike<number>): Pose {
    const [x, y, z, w = 1, i, j, k] = Array.from(numbers);
    return new Pose(new Vector3(x, y, z), new Quaternion(i, j, k, w).normalize());
  }

  matrix(scale = ONE, into = new Matrix4()): Matrix4 {
    return into.compose(this.at, this.rotation, scale);
  }

  toWorld(local: Readonly<Triple>, scale = 1): Vector3 {
    return new Vector3(...local).multiplyScalar(scale).applyQuaternion(this.rotation).add(this.at);
  }
}

export function posesOf(base64: string): Pose[] {
  const floats = floatsOf(base64);
  return Array.from({ length: floats.length / FLOATS_PER_POSE }, (_, index) =>
    Pose.from(floats.subarray(index * FLOATS_PER_POSE, (index + 1) * FLOATS_PER_POSE)),
  );
}

/** Eases what is drawn toward what the server last sent, since a screen shows more frames than it sends. */
export class PoseSmoother {
  private shown = new Map<string, Pose[]>();
  private before = new Map<string, Pose[]>();
  private share = 1;

  begin(share: number): void {
    this.before = this.shown;
    this.shown = new Map();
    this.share = share;
  }

  follow(key: string, base64: string): Pose[] {
    const poses = posesOf(base64);
    const earlier = this.before.get(key);
    poses.forEach((pose, index) => {
      const was = earlier?.[index];
      if (!was || was.at.distanceTo(pose.at) > TELEPORT_M) return;
      pose.at.lerp(was.at, 1 - this.share);
      pose.rotation.slerp(was.rotation, 1 - this.share);
    });
    this.shown.set(key, poses);
    return poses;
  }
}
