// An avatar, loaded and measured once. Every figure that it draws has a copy of its nodes.
import {
  Box3,
  BufferAttribute,
  type BufferGeometry,
  Group,
  type Mesh,
  type Object3D,
  Quaternion,
  SkinnedMesh,
  Triangle,
  Vector3,
} from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { bytesOf } from "../../net/bytes";
import type { AvatarModel, Segment } from "../../protocol.gen";
import { Pose } from "../poses";
import { parseAvatar } from "./loading";
import { NO_REGION } from "./material";
import { meshesOf, Nodes } from "./nodes";

const FILE_TO_WORLD = new Quaternion(0.5, 0.5, 0.5, 0.5);
const DOWN = new Vector3(0, 0, -1);
const LONG_BONE = /^(upper_arm|forearm|thigh|shin)_/;

/** How a region of the rig lies on an avatar. */
export interface Fit {
  /** Its shape is the box of the avatar's own vertices, at the rig's height. */
  segment: Segment;
  /** From the region's frame to its bone's. */
  toBone: Quaternion;
}

export class Model {
  readonly standing: string;
  /** For the regions that have a bone. */
  readonly fits = new Map<string, Fit>();
  private readonly template = new Group();

  static async load(news: AvatarModel, rig: Segment[]): Promise<Model> {
    return new Model(await parseAvatar(bytesOf(news.glb)), news, rig);
  }

  private constructor(scene: Group, { metres_per_unit: metresPerUnit, standing }: AvatarModel, rig: Segment[]) {
    this.standing = standing;
    scene.quaternion.copy(FILE_TO_WORLD);
    scene.scale.setScalar(metresPerUnit);
    this.template.add(scene);
    for (const mesh of meshesOf(scene)) {
      mesh.geometry = Object.assign(mesh.geometry.clone(), { morphAttributes: {} }); // nodes may share one
      if (!doNormalsFit(mesh.geometry)) mesh.geometry.deleteAttribute("normal");
      Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
    }
    const copy = this.copy();
    const nodes = new Nodes(copy);
    nodes.pose(standing);
    this.measure(meshesOf(copy), nodes, rig);
  }

  /** Returns a copy at rest, in the world's axes and metres. It shares the geometry and the textures. */
  copy(): Object3D {
    return clone(this.template);
  }

  dispose(): void {
    for (const { geometry, material } of meshesOf(this.template)) {
      geometry.dispose();
      for (const each of Object.values(material)) if (each?.isTexture) each.dispose();
    }
  }

  /** Gives each vertex its regions and its place on the standing body, and boxes the regions. */
  private measure(meshes: Mesh[], nodes: Nodes, rig: Segment[]): void {
    const frames = rig.map((segment) => frameOf(segment, nodes, rig));
    const inverses = frames.map((frame) => frame?.matrix().invert());
    const boxes = rig.map(() => new Box3());
    const regionOf = (object: Object3D | null | undefined): number => {
      const own = rig.findIndex(({ region }) => region === object?.userData.lodur_region);
      return own >= 0 ? own : object ? regionOf(object.parent) : NO_REGION;
    };
    const skinned = new Set(
      meshes.flatMap((mesh) => (mesh instanceof SkinnedMesh ? labelSkinned(mesh, regionOf) : [])),
    );
    const point = new Vector3();
    for (const mesh of meshes) {
      const isRigid = !(mesh instanceof SkinnedMesh);
      const hungOn = regionOf(mesh);
      const name = rig[hungOn]?.region ?? "";
      // A sword is not wounded with the hand that holds it, and a cape is no part of the chest's shape.
      if (isRigid) labelRigid(mesh, skinned.has(hungOn) && name.startsWith("hand") ? NO_REGION : hungOn);
      const isBoxed = !isRigid || !skinned.has(hungOn) || name === "head";
      const regions = mesh.geometry.getAttribute("regions");
      const rest = new BufferAttribute(new Float32Array(regions.count * 3), 3);
      for (let vertex = 0; vertex < regions.count; vertex++) {
        mesh
          .getVertexPosition(vertex, point)
          .applyMatrix4(mesh.matrixWorld)
          .toArray(rest.array, vertex * 3);
        const region = regions.getX(vertex);
        const inverse = inverses[region];
        if (isBoxed && inverse) boxes[region]?.expandByPoint(point.applyMatrix4(inverse));
      }
      mesh.geometry.setAttribute("restPosition", rest);
    }
    rig.forEach((segment, index) => {
      const [bone, frame, box] = [nodes.boneOf(segment.region), frames[index], boxes[index]];
      if (!bone || !frame || !box) return;
      const toBone = rotationOf(bone).invert().multiply(frame.rotation);
      this.fits.set(segment.region, { segment: box.isEmpty() ? segment : boxed(segment, box), toBone });
    });
  }
}

/** A mirrored bone gets the rotation of its mirror image, which turns with it all the same. */
export const rotationOf = (bone: Object3D): Quaternion => bone.getWorldQuaternion(new Quaternion()).normalize();

/** A region's frame on the standing avatar. A limb hangs along its -z, as on the rig. */
function frameOf({ region }: Segment, nodes: Nodes, rig: Segment[]): Pose | undefined {
  const jointOf = (name = "") => nodes.boneOf(name)?.getWorldPosition(new Vector3());
  const at = jointOf(region);
  const end = LONG_BONE.test(region) && jointOf(rig.find(({ parent }) => parent === region)?.region);
  return at && new Pose(at, end ? new Quaternion().setFromUnitVectors(DOWN, end.sub(at).normalize()) : undefined);
}

/** Some exporters turn a mesh to y up, and not its normals. Such a mesh looks better flat shaded. */
function doNormalsFit({ attributes: { position, normal }, index }: BufferGeometry): boolean {
  if (!position || !normal) return false;
  const [face, normals, facing] = [new Triangle(), new Triangle(), new Vector3()];
  let [agreeing, whole] = [0, 0];
  for (let first = 0; first + 2 < (index ?? position).count; first += 3) {
    const [a = 0, b = 0, c = 0] = [first, first + 1, first + 2].map((corner) => index?.getX(corner) ?? corner);
    const area = face.setFromAttributeAndIndices(position, a, b, c).getArea();
    const mean = normals.setFromAttributeAndIndices(normal, a, b, c).getMidpoint(new Vector3()).normalize();
    agreeing += area * Math.abs(face.getNormal(facing).dot(mean));
    whole += area;
  }
  return agreeing > 0.7 * whole;
}

function boxed(segment: Segment, box: Box3): Segment {
  const [at, size] = [box.getCenter(new Vector3()).toArray(), box.getSize(new Vector3()).divideScalar(2).toArray()];
  return { ...segment, shape: { ...segment.shape, shape: "box", at, size, rotation: [1, 0, 0, 0] } };
}

/** Sets each vertex's regions, the weightiest first, and returns all that lead. */
function labelSkinned(mesh: SkinnedMesh, regionOf: (bone: Object3D) => number): number[] {
  const ofBone = mesh.skeleton.bones.map(regionOf);
  const [bones, weights] = [mesh.geometry.getAttribute("skinIndex"), mesh.geometry.getAttribute("skinWeight")];
  const [regions, shares] = [new Uint8Array(bones.count * 4), new Uint8Array(bones.count * 4)];
  const leading = new Set<number>();
  for (let vertex = 0; vertex < bones.count; vertex++) {
    const order = [0, 1, 2, 3].sort((a, b) => weights.getComponent(vertex, b) - weights.getComponent(vertex, a));
    order.forEach((from, to) => {
      regions[vertex * 4 + to] = ofBone[bones.getComponent(vertex, from)] ?? NO_REGION;
      shares[vertex * 4 + to] = Math.round(255 * weights.getComponent(vertex, from));
    });
    leading.add(regions[vertex * 4] ?? NO_REGION);
  }
  setRegions(mesh, regions, shares);
  return [...leading];
}

function labelRigid(mesh: Mesh, region: number): void {
  const length = mesh.geometry.getAttribute("position").count * 4;
  setRegions(
    mesh,
    new Uint8Array(length).fill(region),
    Uint8Array.from({ length }, (_, at) => (at % 4 ? 0 : 255)),
  );
}

function setRegions({ geometry }: Mesh, regions: Uint8Array, shares: Uint8Array): void {
  geometry.setAttribute("regions", new BufferAttribute(regions, 4));
  geometry.setAttribute("regionWeights", new BufferAttribute(shares, 4, true));
}
