// The sky, and an endless ground that fades into it, if the level has one.
import {
  BackSide,
  BufferAttribute,
  CircleGeometry,
  Color,
  Fog,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  SphereGeometry,
  type Vector3,
} from "three";
import type { Scene } from "../protocol.gen";
import { groundOf } from "./Props";
import { patchShader, type ShaderPatch } from "./shading";

const RADIUS_M = 240;
const NO_GROUND_M = -1000; // out of sight, and out of the pointer's reach

const METRE_GRID: ShaderPatch = {
  name: "ground",
  varyings: "varying vec2 vGround;",
  vertex: "vGround = (modelMatrix * vec4(position, 1.0)).xy;",
  surface: /* glsl */ `
    vec2 pixel = fwidth(vGround);
    vec2 line = (1.0 - smoothstep(vec2(0.0), pixel + 0.008, abs(fract(vGround + 0.5) - 0.5))) * 0.02 / (pixel + 0.02);
    diffuseColor.rgb *= 1.0 - 0.16 * max(line.x, line.y);
  `,
};

export class SkyAndGround extends Group {
  readonly fog = new Fog(0xffffff);
  private readonly ground = new Mesh(
    new CircleGeometry(RADIUS_M, 24),
    // The offset lets a level's own floors show where they lie flush with the ground.
    patchShader(
      new MeshLambertMaterial({ polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 2 }),
      METRE_GRID,
      {},
    ),
  );
  private readonly sky = new Mesh(
    new SphereGeometry(RADIUS_M, 16, 32).rotateX(Math.PI / 2),
    new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false, depthWrite: false }),
  );

  constructor() {
    super();
    this.ground.receiveShadow = true;
    // Drawn after the other opaque meshes, so that their hidden pixels are never shaded.
    this.ground.renderOrder = 1;
    this.sky.renderOrder = 2;
    this.add(this.ground, this.sky);
  }

  get groundHeight(): number {
    return this.ground.position.z;
  }

  get hasGround(): boolean {
    return this.ground.visible;
  }

  setScene({ kind, sky, ground, scenery }: Scene): void {
    const plane = groundOf(scenery);
    this.ground.visible = plane !== undefined;
    this.ground.position.z = plane?.at[2] ?? NO_GROUND_M;
    this.ground.material.color.set(plane && kind === "level" ? plane.colour : ground);

    const horizon = this.fog.color.set(sky).lerp(new Color(0xfffaf0), 0.45);
    const zenith = new Color(sky).offsetHSL(0, 0.12, -0.16);
    const corners = this.sky.geometry.getAttribute("position");
    const colours = new BufferAttribute(new Float32Array(corners.count * 3), 3);
    for (let index = 0; index < corners.count; index++) {
      const height = Math.min(Math.max(corners.getZ(index) / RADIUS_M, 0) * 3, 1);
      const { r, g, b } = horizon.clone().lerp(zenith, height);
      colours.setXYZ(index, r, g, b);
    }
    this.sky.geometry.dispose();
    this.sky.geometry.setAttribute("color", colours);
  }

  centreOn(eye: Vector3, distance: number): void {
    this.sky.position.copy(eye);
    this.ground.position.set(eye.x, eye.y, this.groundHeight);
    this.fog.near = distance + 4;
    this.fog.far = distance * 2 + 55;
  }
}
