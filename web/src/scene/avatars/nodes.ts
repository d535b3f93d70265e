// The nodes of one copy of an avatar, which the server poses.
import { Mesh, type Object3D, Quaternion, Vector3 } from "three";
import { floatsOf } from "../../net/bytes";

const FLOATS_PER_NODE = 11;

interface Node {
  object: Object3D;
  rest: { position: Vector3; quaternion: Quaternion; scale: Vector3 };
}

const wanted = { position: new Vector3(), quaternion: new Quaternion(), scale: new Vector3() };

export class Nodes {
  private readonly all: Node[] = [];
  private readonly byRegion = new Map<string, Object3D>();
  private moved = new Set<number>();

  /** `root` must be at rest. */
  constructor(private readonly root: Object3D) {
    root.traverse((object) => {
      const { position, quaternion, scale, userData } = object;
      const rest = { position: position.clone(), quaternion: quaternion.clone(), scale: scale.clone() };
      if (userData.node !== undefined) this.all[userData.node] = { object, rest };
      if (userData.lodur_region) this.byRegion.set(userData.lodur_region, object);
    });
  }

  /** The bone at which a region starts. A back of one bone has no abdomen. */
  boneOf(region: string): Object3D | undefined {
    return this.byRegion.get(region);
  }

  /** Moves `share` of the way to a `Skin`'s nodes. */
  pose(base64: string, share = 1): void {
    const floats = floatsOf(base64);
    const moved = new Set<number>();
    for (let at = 0; at < floats.length; at += FLOATS_PER_NODE) {
      const [index = 0, x, y, z, w = 1, i = 0, j = 0, k = 0] = floats.subarray(at, at + FLOATS_PER_NODE);
      wanted.position.set(x ?? 0, y ?? 0, z ?? 0);
      wanted.quaternion.set(i, j, k, w).normalize();
      wanted.scale.fromArray(floats, at + 8);
      moved.add(index);
      move(this.all[index]?.object, wanted, share);
    }
    for (const index of this.moved) {
      const node = this.all[index];
      if (node && !moved.has(index)) move(node.object, node.rest, 1);
    }
    this.moved = moved;
    this.root.updateMatrixWorld(true);
  }
}

function move(object: Object3D | undefined, to: Node["rest"], share: number): void {
  object?.position.lerp(to.position, share);
  object?.quaternion.slerp(to.quaternion, share);
  object?.scale.copy(to.scale);
}

export function meshesOf(root: Object3D): Mesh[] {
  return root.getObjectsByProperty("isMesh", true).filter((each) => each instanceof Mesh);
}
