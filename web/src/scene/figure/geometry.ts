// The mannequin's mesh for each region, in the region's own frame at the rig's reference height.
import { BufferAttribute, BufferGeometry, CatmullRomCurve3, SphereGeometry, Vector3 } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

export const REFERENCE_HEIGHT_M = 1.741;
export const STUMP_RADIUS_M = 0.052;

/** A slice across a part: its height, its half depth and half width, and how far forward its centre lies. */
type Slice = readonly [z: number, depth: number, width: number, forward?: number];
type Ball = readonly [radius: number, x?: number, y?: number, z?: number];

interface PartProfile {
  wood: Slice[][];
  joints: Ball[];
}

// biome-ignore format: a part reads best as rows of slices, from the bottom up
const PROFILES = {
  head: {
    wood: [
      [[0.028, 0, 0, 0.04], [0.04, 0.038, 0.034, 0.036], [0.08, 0.078, 0.07, 0.018], [0.14, 0.098, 0.088, 0.008],
        [0.195, 0.09, 0.081, 0.004], [0.236, 0.05, 0.046, 0.002], [0.248, 0, 0]],
      [[-0.01, 0.034, 0.034], [0.04, 0.03, 0.03], [0.09, 0.034, 0.034]],
    ],
    joints: [[0.043, 0, 0, -0.012]],
  },
  chest: {
    wood: [[[-0.012, 0, 0], [-0.004, 0.074, 0.1], [0.03, 0.095, 0.122, 0.003], [0.11, 0.112, 0.15, 0.006],
      [0.172, 0.094, 0.162], [0.21, 0.058, 0.118, -0.004], [0.222, 0, 0]]],
    joints: [],
  },
  abdomen: {
    wood: [[[0.028, 0, 0], [0.034, 0.074, 0.094], [0.06, 0.09, 0.112], [0.11, 0.09, 0.11], [0.155, 0.088, 0.112],
      [0.172, 0.07, 0.092], [0.176, 0, 0]]],
    joints: [[0.082, 0, 0, 0.015], [0.082, 0, 0, 0.19]],
  },
  pelvis: {
    wood: [[[-0.05, 0, 0], [-0.036, 0.045, 0.04], [0.005, 0.088, 0.1, -0.006], [0.05, 0.103, 0.146, -0.006],
      [0.1, 0.096, 0.134], [0.134, 0.078, 0.106], [0.14, 0, 0]]],
    joints: [],
  },
  upper_arm: {
    wood: [[[-0.262, 0, 0], [-0.254, 0.028, 0.028], [-0.21, 0.036, 0.035], [-0.12, 0.046, 0.043],
      [-0.05, 0.044, 0.042], [-0.028, 0.034, 0.034], [-0.024, 0, 0]]],
    joints: [[0.048]],
  },
  forearm: {
    wood: [[[-0.256, 0, 0], [-0.25, 0.021, 0.019], [-0.2, 0.026, 0.023], [-0.085, 0.038, 0.036],
      [-0.036, 0.034, 0.033], [-0.021, 0.025, 0.025], [-0.018, 0, 0]]],
    joints: [[0.034]],
  },
  hand: {
    wood: [
      [[-0.166, 0, 0], [-0.156, 0.022, 0.009], [-0.12, 0.036, 0.013], [-0.07, 0.039, 0.017], [-0.026, 0.027, 0.017],
        [-0.012, 0, 0]],
      [[-0.108, 0, 0, 0.062], [-0.098, 0.01, 0.01, 0.06], [-0.06, 0.014, 0.013, 0.042], [-0.028, 0, 0, 0.016]],
    ],
    joints: [[0.023]],
  },
  thigh: {
    wood: [[[-0.394, 0, 0], [-0.385, 0.041, 0.041], [-0.32, 0.053, 0.051], [-0.17, 0.072, 0.067, 0.004],
      [-0.075, 0.07, 0.066], [-0.04, 0.052, 0.052], [-0.034, 0, 0]]],
    joints: [[0.062]],
  },
  shin: {
    wood: [[[-0.424, 0, 0], [-0.416, 0.027, 0.026], [-0.34, 0.032, 0.03], [-0.15, 0.054, 0.05, -0.007],
      [-0.058, 0.048, 0.046], [-0.032, 0.036, 0.036], [-0.028, 0, 0]]],
    joints: [[0.048]],
  },
  foot: {
    wood: [[[-0.06, 0, 0, 0.058], [-0.059, 0.118, 0.04, 0.058], [-0.046, 0.128, 0.046, 0.058],
      [-0.028, 0.108, 0.04, 0.044], [-0.008, 0.058, 0.032, 0.006], [0, 0, 0]]],
    joints: [[0.03, 0, 0, 0.004]],
  },
  stump: { wood: [], joints: [[STUMP_RADIUS_M]] },
  strap: { wood: [[[-0.02, 0, 0], [-0.018, 0.056, 0.056], [0.018, 0.056, 0.056], [0.02, 0, 0]]], joints: [] },
} satisfies Record<string, PartProfile>;

export type Part = keyof typeof PROFILES;
export const PARTS = Object.keys(PROFILES) as Part[];

/** One part, with `around` facets to a slice. Its `joint` attribute is 1 on the ball joints. */
export function partGeometry(part: Part, around: number): BufferGeometry {
  const { wood, joints }: PartProfile = PROFILES[part];
  const balls = joints.map(([radius, x = 0, y = 0, z = 0]) =>
    new SphereGeometry(radius, around, Math.ceil(around / 2)).translate(x, y, z).deleteAttribute("uv"),
  );
  return mergeGeometries([
    ...wood.map((slices) => marked(loft(slices, around), 0)),
    ...balls.map((ball) => marked(ball, 1)),
  ]);
}

function marked(geometry: BufferGeometry, joint: number): BufferGeometry {
  const marks = new Float32Array(geometry.getAttribute("position").count).fill(joint);
  return geometry.setAttribute("joint", new BufferAttribute(marks, 1));
}

/** Lofts a smooth surface through the slices. */
function loft(slices: Slice[], around: number): BufferGeometry {
  const steps = (slices.length - 1) * Math.max(1, Math.floor(around / 7.5));
  const through = (points: Vector3[]) => new CatmullRomCurve3(points, false, "catmullrom", 0.4).getPoints(steps);
  const sizes = through(slices.map(([z, depth, width]) => new Vector3(depth, width, z)));
  const centres = through(slices.map(([z, , , forward = 0]) => new Vector3(forward, 0, z)));
  const positions: number[] = [];
  const corners: number[] = [];
  sizes.forEach((size, ring) => {
    for (let facet = 0; facet < around; facet++) {
      const angle = (2 * Math.PI * facet) / around;
      const [depth, width] = [Math.max(size.x, 1e-4), Math.max(size.y, 1e-4)];
      positions.push((centres[ring]?.x ?? 0) + depth * Math.cos(angle), width * Math.sin(angle), size.z);
      const here = ring * around + facet;
      const next = ring * around + ((facet + 1) % around);
      if (ring < steps) corners.push(here, next, next + around, here, next + around, here + around);
    }
  });
  const geometry = new BufferGeometry().setIndex(corners);
  geometry.setAttribute("position", new BufferAttribute(new Float32Array(positions), 3)).computeVertexNormals();
  return geometry;
}
