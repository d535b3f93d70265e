// Ray picking against figures, props, links and the ground.
import { Plane, type Ray, Raycaster, Vector3 } from "three";
import type { LinkState, Spot } from "../protocol.gen";
import type { Figure, Piece } from "./figure/figure";
import { pathOf } from "./Links";
import type { Prop } from "./Prop";
import { Pose, UP } from "./poses";

const FARTHEST_M = 120;
// A hand is a small target from across the level, so a near miss counts: this share of the distance.
const NEAR_MISS = 0.008;

export interface Hit {
  what: "puppet" | "limb" | "object" | "link" | "scenery";
  point: Vector3;
  name?: string;
  region?: string;
}

export const spotOf = ({ point, name, region }: Hit): Spot => ({ point: point.toArray(), name, region });

export function nearest(ray: Ray, hits: (Hit | null)[]): Hit | null {
  const distance = (hit: Hit) => hit.point.distanceTo(ray.origin);
  const inReach = hits.filter((hit): hit is Hit => hit !== null && distance(hit) < FARTHEST_M);
  return inReach.sort((a, b) => distance(a) - distance(b))[0] ?? null;
}

export function hitGround(ray: Ray, height: number): Hit | null {
  const point = ray.intersectPlane(new Plane(UP, -height), new Vector3());
  return point && { what: "scenery", point };
}

export function hitProp(ray: Ray, prop: Prop): Hit | null {
  const [first] = new Raycaster(ray.origin, ray.direction).intersectObject(prop);
  if (!first) return null;
  return prop.name ? { what: "object", point: first.point, name: prop.name } : { what: "scenery", point: first.point };
}

export function hitFigures(ray: Ray, figures: Figure[]): Hit | null {
  const passes = figures.flatMap((figure) =>
    figure.pieces.map((piece) => {
      const { point, miss } = passBy(ray, ...capsuleOf(piece, figure));
      const hit: Hit = {
        what: figure.puppet ? "puppet" : "limb",
        point,
        name: figure.name,
        region: piece.segment.region,
      };
      return { hit, miss };
    }),
  );
  const struck = nearest(
    ray,
    passes.map(({ hit, miss }) => (miss <= 0 ? hit : null)),
  );
  const [closest] = passes.filter(({ miss }) => miss < NEAR_MISS).sort((a, b) => a.miss - b.miss);
  return struck ?? closest?.hit ?? null;
}

export function hitLink(ray: Ray, link: LinkState, groundHeight: number): Hit | null {
  const path = pathOf(link, groundHeight);
  const passes = path.slice(1).map((to, index) => passBy(ray, path[index] ?? to, to, 0.04));
  const pass = passes.find(({ miss }) => miss < NEAR_MISS);
  return pass && link.kind !== "hand" ? { what: "link", point: pass.point, name: link.name } : null;
}

/** A region's solid shape as a capsule: its two ends and its radius. A box lies along its longest side. */
function capsuleOf({ segment: { shape }, pose }: Piece, figure: Figure): [Vector3, Vector3, number] {
  const [x, y, z] = shape.size;
  const radius = shape.shape === "box" ? Math.max(Math.min(x, z), y) : x;
  const alongBox = x > z ? new Vector3(x - radius, 0, 0) : new Vector3(0, 0, z - radius);
  const half = shape.shape === "box" ? alongBox : new Vector3(0, 0, z);
  const local = Pose.from([...shape.at, ...shape.rotation]);
  const end = (side: number) => pose.toWorld(local.toWorld(half.toArray(), side).toArray(), figure.scale);
  return [end(-1), end(1), radius * figure.scale * figure.girth];
}

/** Where a ray meets a capsule or comes closest to it, and by what share of the distance it misses. */
function passBy(ray: Ray, from: Vector3, to: Vector3, radius: number): { point: Vector3; miss: number } {
  const onRay = new Vector3();
  const onAxis = new Vector3();
  const gap = Math.sqrt(Math.max(ray.distanceSqToSegment(from, to, onRay, onAxis), 0));
  const miss = (gap - radius) / Math.max(onRay.distanceTo(ray.origin), 1e-6);
  if (gap > radius) return { point: onAxis.lerp(onRay, radius / gap), miss };
  return { point: onRay.addScaledVector(ray.direction, -Math.sqrt(radius ** 2 - gap ** 2)), miss };
}
