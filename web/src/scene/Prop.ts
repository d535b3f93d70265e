import { Box3, type BufferGeometry, FrontSide, Group, Mesh, MeshPhongMaterial, Vector4 } from "three";
import type { Pose } from "./poses";
import { patchShader, type ShaderPatch, worldTime } from "./shading";
import type { Model } from "./shapes";

const FINISH: ShaderPatch = {
  name: "prop",
  attributes: "attribute vec4 finish;",
  varyings: "varying vec3 vLocal; flat varying vec4 vFinish;",
  vertex: "vLocal = position; vFinish = finish;",
  functions: "uniform vec4 state; uniform float time;",
  surface: /* glsl */ `
    float lit = vFinish.w * state.x, charred = state.y, wet = state.z, picked = state.w;
    float rim = 1.0 - saturate(dot(normal, normalize(vViewPosition)));
    if (vFinish.x > 0.0) {
      float ring = (vLocal.z + 0.3 * vLocal.y) * 110.0 + 2.5 * sin((vLocal.x + vLocal.y) * 7.0);
      diffuseColor.rgb *= 1.0 + 0.06 * sin(ring) * saturate(1.5 - 20.0 * length(vViewPosition) / 150.0);
    }
    if (vFinish.y > 1.0) diffuseColor.rgb *= 0.75 + 0.75 * smoothstep(-0.3, 0.6, normal.y + 0.3 * normal.x);
    diffuseColor.rgb = mix(diffuseColor.rgb, vec3(0.02, 0.016, 0.014), 0.95 * sqrt(charred)) * (1.0 - 0.3 * wet);
    specularStrength = vFinish.y + wet;
    // A glowing part that is also an active part is dark while its object is off.
    float glow = vFinish.z * (1.0 - vFinish.w) + lit * (0.85 + 0.15 * sin(time * 5.0));
    diffuseColor.rgb *= 1.0 - 0.65 * vFinish.z;
    totalEmissiveRadiance = vColor.rgb * glow + vec3(1.0, 0.85, 0.55) * picked * (0.12 + 0.4 * rim * rim);
  `,
};

/** A rigid mesh in the scene: an object, a moving part of a level, or all of the scenery. */
export class Prop extends Group {
  /** Shader inputs: on, charred, wet and highlighted, each 0..1. */
  readonly state = new Vector4(1, 0, 0, 0);
  readonly bounds = new Box3();
  private readonly meshes: Mesh<BufferGeometry, MeshPhongMaterial>[];

  constructor(readonly model: Model) {
    super();
    this.meshes = model.layers.map(({ transparent, coarse }) => {
      const look = { vertexColors: true, specular: 0x444444, shininess: 48, transparent, depthWrite: !transparent };
      const material = patchShader(new MeshPhongMaterial(look), FINISH, {
        state: { value: this.state },
        time: worldTime,
      });
      material.shadowSide = FrontSide; // or light leaks under whatever stands on the ground
      const mesh = Object.assign(new Mesh(coarse, material), { castShadow: !transparent, receiveShadow: true });
      this.bounds.expandByObject(mesh);
      this.add(mesh);
      return mesh;
    });
  }

  setDetail(inDetail: boolean): void {
    this.meshes.forEach((mesh, index) => {
      const layer = this.model.layers[index];
      if (layer) mesh.geometry = inDetail ? layer.fine : layer.coarse;
    });
  }

  moveTo({ at, rotation }: Pose): void {
    this.position.copy(at);
    this.quaternion.copy(rotation);
    this.updateMatrixWorld();
  }

  /** Removes the prop and frees its materials. Its model is kept, since other props may share it. */
  discard(): void {
    this.removeFromParent();
    for (const { material } of this.meshes) material.dispose();
  }
}
