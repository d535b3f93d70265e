// Builds geometry from the protocol's shapes. Colour and finish are vertex attributes, so one mesh holds them all.
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  Color,
  CylinderGeometry,
  PlaneGeometry,
  SphereGeometry,
} from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { mergeGeometries, toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";
import { bytesOf, floatsOf } from "../net/bytes";
import type { Mesh, Shape } from "../protocol.gen";
import { Pose } from "./poses";

export const ENDLESS_M = 200;
const BEVEL_M = 0.018;
const THINNEST_BEVELLED_M = 0.03;

// The grain, gloss and glow of each finish. Gloss above 1 also mirrors the sky.
const FINISHES: Record<Shape["finish"], [number, number, number]> = {
  matte: [0, 0.08, 0],
  gloss: [0, 1, 0],
  metal: [0, 2, 0],
  wood: [1, 0.2, 0],
  glass: [0, 1.5, 0],
  glow: [0, 0, 1],
};

const opacityOf = (shape: Shape) => Math.min(shape.opacity, shape.finish === "glass" ? 0.4 : 1);

/** A model's opaque and transparent geometry, each at two levels of detail. */
export interface Model {
  layers: { transparent: boolean; fine: BufferGeometry; coarse: BufferGeometry }[];
}

export function modelOf(shapes: Shape[], meshes: Mesh[] = []): Model {
  const layers = [false, true].flatMap((transparent) => {
    const some = shapes.filter((shape) => opacityOf(shape) < 1 === transparent);
    const merged = (inDetail: boolean) =>
      mergeGeometries(some.map((each) => withAttributes(each, shapeGeometry(each, meshes, inDetail))));
    return some.length ? [{ transparent, fine: merged(true), coarse: merged(false) }] : [];
  });
  return { layers };
}

export function discardModel({ layers }: Model): void {
  for (const { fine, coarse } of layers) {
    fine.dispose();
    coarse.dispose();
  }
}

function withAttributes(shape: Shape, geometry: BufferGeometry): BufferGeometry {
  geometry.deleteAttribute("uv");
  const count = geometry.getAttribute("position").count;
  if (!geometry.index) geometry.setIndex(Array.from({ length: count }, (_, index) => index));
  const everywhere = (values: number[]) =>
    new BufferAttribute(
      Float32Array.from({ length: count * 4 }, (_, index) => values[index % 4] ?? 0),
      4,
    );
  return geometry
    .setAttribute("color", everywhere([...new Color(shape.colour).toArray(), opacityOf(shape)]))
    .setAttribute("finish", everywhere([...FINISHES[shape.finish], shape.active ? 1 : 0]))
    .applyMatrix4(Pose.from([...shape.at, ...shape.rotation]).matrix());
}

function shapeGeometry({ shape, size: [x, y, z], mesh }: Shape, meshes: Mesh[], inDetail: boolean): BufferGeometry {
  const facets = (x < 0.04 ? 12 : x < 0.15 ? 20 : 32) / (inDetail ? 1 : 2.5);
  const around = Math.ceil(facets);
  const along = Math.ceil(facets / 2);
  switch (shape) {
    case "box": {
      const thinnest = Math.min(x, y, z);
      return !inDetail || thinnest < THINNEST_BEVELLED_M
        ? new BoxGeometry(2 * x, 2 * y, 2 * z)
        : new RoundedBoxGeometry(2 * x, 2 * y, 2 * z, 1, Math.min(BEVEL_M, thinnest / 3));
    }
    case "sphere":
      return new SphereGeometry(x, around, along);
    case "ellipsoid":
      return new SphereGeometry(1, around, along).scale(x, y, z);
    case "cylinder":
      return new CylinderGeometry(x, x, 2 * z, around).rotateX(Math.PI / 2);
    case "capsule":
      return new CapsuleGeometry(x, 2 * z, Math.ceil(along / 2), around).rotateX(Math.PI / 2);
    case "plane":
      return new PlaneGeometry(2 * (x || ENDLESS_M), 2 * (y || ENDLESS_M));
    case "mesh": {
      const { vertices = "", triangles = "" } = meshes[mesh ?? -1] ?? {};
      const geometry = new BufferGeometry()
        .setAttribute("position", new BufferAttribute(floatsOf(vertices), 3))
        .setIndex(new BufferAttribute(new Uint32Array(bytesOf(triangles).buffer), 1));
      return toCreasedNormals(geometry, Math.PI / 5);
    }
  }
}
