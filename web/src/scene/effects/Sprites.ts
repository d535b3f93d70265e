// Every flame, drop, puff and ring is a sprite. They are listed afresh for each frame, and drawn in one call.
import {
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  type Vector3Like,
} from "three";

const MAX_SPRITES = 6000;
const FLOATS_PER_SPRITE = 10;
const FORMS = { disc: 0, glow: 1, ring: 2, flame: 3, star: 4 };

export type Form = keyof typeof FORMS;
/** sRGB, each 0..1. */
export type Tint = readonly [number, number, number];

const VERTEX = /* glsl */ `
attribute vec4 place, tint;
attribute vec2 style;
varying vec2 vAt;
flat varying vec4 vTint;
flat varying float vForm;
void main() {
  vAt = position.xy; vTint = tint; vForm = style.x;
  vec3 corner = vec3(position.xy * place.w, 0.0);
  vec4 seen = viewMatrix * vec4(place.xyz + corner * style.y, 1.0);
  gl_Position = projectionMatrix * vec4(seen.xyz + corner * (1.0 - style.y), 1.0);
}`;

const FRAGMENT = /* glsl */ `
varying vec2 vAt;
flat varying vec4 vTint;
flat varying float vForm;
void main() {
  float reach = length(vAt), pixel = length(fwidth(vAt)), outside = reach - 1.0;
  int form = int(vForm + 0.5);
  if (form == ${FORMS.ring}) outside = abs(reach - 0.92) - 0.07;
  if (form == ${FORMS.flame}) outside = length(vec2(vAt.x * (1.35 + 1.6 * smoothstep(-0.4, 1.0, vAt.y)), vAt.y)) - 1.0;
  if (form == ${FORMS.star}) outside = sqrt(abs(vAt.x)) + sqrt(abs(vAt.y)) - 1.0;
  float cover = form == ${FORMS.glow} ? smoothstep(0.0, 1.0, -outside) : smoothstep(0.0, pixel, -outside);
  gl_FragColor = vec4(vTint.rgb, vTint.a * cover);
}`;

export class Sprites extends Mesh<InstancedBufferGeometry, ShaderMaterial> {
  private readonly floats = new Float32Array(MAX_SPRITES * FLOATS_PER_SPRITE);
  private readonly buffer = new InstancedInterleavedBuffer(this.floats, FLOATS_PER_SPRITE).setUsage(DynamicDrawUsage);

  constructor() {
    const material = { vertexShader: VERTEX, fragmentShader: FRAGMENT, transparent: true, depthWrite: false };
    super(new InstancedBufferGeometry(), new ShaderMaterial(material));
    const square = new PlaneGeometry(2, 2);
    this.geometry
      .setIndex(square.index)
      .setAttribute("position", square.getAttribute("position"))
      .setAttribute("place", new InterleavedBufferAttribute(this.buffer, 4, 0))
      .setAttribute("tint", new InterleavedBufferAttribute(this.buffer, 4, 4))
      .setAttribute("style", new InterleavedBufferAttribute(this.buffer, 2, 8));
    this.frustumCulled = false;
    this.renderOrder = 3;
    this.begin();
  }

  begin(): void {
    this.geometry.instanceCount = 0;
    this.buffer.needsUpdate = true;
  }

  /** Adds a sprite that faces the camera. Later sprites cover earlier ones. */
  addBillboard(form: Form, at: Vector3Like, radius: number, tint: Tint, opacity = 1, lying = false): void {
    if (this.geometry.instanceCount === MAX_SPRITES || radius <= 0 || opacity <= 0) return;
    const numbers = [at.x, at.y, at.z, radius, ...tint, Math.min(opacity, 1), FORMS[form], Number(lying)];
    this.floats.set(numbers, this.geometry.instanceCount++ * FLOATS_PER_SPRITE);
  }

  /** Adds a sprite that lies flat on the surface at `at`. */
  addFlat(form: Form, { x, y, z }: Vector3Like, radius: number, tint: Tint, opacity = 1): void {
    this.addBillboard(form, { x, y, z: z + 0.012 }, radius, tint, opacity, true);
  }
}
