import type { IUniform, Material } from "three";

/** GLSL to splice into one of three.js's own materials, which goes on doing the lights, shadows and fog. */
export interface ShaderPatch {
  name: string;
  attributes?: string;
  varyings: string;
  vertex: string;
  functions?: string;
  /** May change `diffuseColor`, `specularStrength` and `totalEmissiveRadiance`; `normal` is in the view's frame. */
  surface: string;
}

export function patchShader<Kind extends Material>(
  material: Kind,
  patch: ShaderPatch,
  uniforms: Record<string, IUniform>,
): Kind {
  const { name, attributes = "", varyings, vertex, functions = "", surface } = patch;
  material.customProgramCacheKey = () => name;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms);
    shader.vertexShader = shader.vertexShader
      .replace("void main() {", `${attributes}\n${varyings}\nvoid main() {`)
      .replace("#include <begin_vertex>", `#include <begin_vertex>\n${vertex}`);
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", `${varyings}\n${functions}\nvoid main() {`)
      .replace("#include <emissivemap_fragment>", surface);
  };
  return material;
}

/** The world's time, for every material that throbs or flickers. */
export const worldTime: IUniform<number> = { value: 0 };
