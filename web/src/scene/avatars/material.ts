// An avatar's own colours and textures, under the sandbox's lights, with the marks that the mannequin shows.
import { type IUniform, type Mesh, MeshPhongMaterial, type MeshStandardMaterial, Vector3, Vector4 } from "three";
import { bloodShown } from "../figure/skin";
import { patchShader, worldTime } from "../shading";

export const REGION_COUNT = 16;
/** In place of a region, for what is held and not part of the body. */
export const NO_REGION = REGION_COUNT;

/** One figure's uniforms. */
export class Looks {
  /** For each region: pain, bruise, cut and burn. */
  readonly marks = Array.from({ length: REGION_COUNT + 1 }, () => new Vector4(0, 0, 0, 0));
  /** For each region: its highlight. */
  readonly glows = new Float32Array(REGION_COUNT + 1);
  /** Pallor, strain and wetness. */
  readonly state = new Vector3();
}

const VERTEX_GLSL = /* glsl */ `
  vRest = restPosition;
  vMarks = vec4(0.0);
  vGlow = vHead = 0.0;
  for (int each = 0; each < 4; each++) {
    int region = int(regions[each] + 0.5);
    vMarks += regionWeights[each] * marks[region];
    vGlow += regionWeights[each] * glows[region];
    vHead += region == 0 ? regionWeights[each] : 0.0;
  }
`;

const SURFACE_GLSL = /* glsl */ `
  #include <emissivemap_fragment>
  float pallor = state.x, strain = state.y, wet = state.z;
  vec3 cm = vRest * 100.0;
  float pixel = length(fwidth(cm)) * 0.45;
  float rim = 1.0 - saturate(dot(normal, normalize(vViewPosition)));
  vec4 amounts = sqrt(max(vMarks, 0.0));

  vec3 colour = diffuseColor.rgb;
  colour = mix(colour, dot(colour, vec3(0.33)) * vec3(0.9, 1.0, 1.08) + 0.04, 0.7 * pallor);
  colour = mix(colour, colour * vec3(1.1, 0.45, 0.35), 0.7 * strain * vHead * (1.0 - pallor));

  // Wider than the mannequin's blotches, which would be a rash on a large head.
  float blotch = 0.5 + 0.25 * (sin(cm.x * 0.4 + 1.5 * sin(cm.z * 0.16 + cm.y * 0.12))
    + sin(cm.z * 0.34 + 1.5 * sin(cm.y * 0.21)));
  colour = mix(colour, vec3(0.17, 0.07, 0.22), 0.7 * smoothstep(0.0, 0.5, amounts.y * 0.9 - blotch));
  colour = mix(colour, vec3(0.03, 0.02, 0.018), 0.9 * smoothstep(0.0, 0.6, amounts.w * 1.3 - blotch));
  vec3 wound = mix(vec3(0.1, 0.055, 0.03), vec3(0.5, 0.006, 0.015), bloodShown);
  float gash = abs(mod(cm.z + 0.5 * cm.y + 0.3 * cm.x, 19.0) - 9.5) - amounts.z * 2.2 * (1.1 - blotch);
  colour = mix(colour, wound, (1.0 - smoothstep(-pixel, pixel, gash)) * smoothstep(0.0, 0.15, amounts.z));

  float ache = amounts.x * (0.8 + 0.2 * sin(time * 9.0));
  colour = mix(colour, vec3(0.9, 0.07, 0.02), 0.35 * ache);
  diffuseColor.rgb = colour * (1.0 - 0.25 * wet);
  specularStrength = 1.0 + 5.0 * wet;
  totalEmissiveRadiance += vec3(1.0, 0.09, 0.02) * ache * (0.04 + 0.7 * rim * rim)
    + vec3(1.0, 0.85, 0.55) * vGlow * (0.1 + 0.6 * rim * rim);
`;

/** Metal would be black with no sky to reflect, so every material becomes a plain one. */
export function avatarMaterial({ geometry, material: original }: Mesh, looks: Looks): MeshPhongMaterial {
  const own = original as MeshStandardMaterial;
  const { color, map, vertexColors, opacity, transparent, alphaTest, depthWrite, side } = own;
  const material = new MeshPhongMaterial({
    color,
    map,
    vertexColors,
    opacity,
    transparent,
    alphaTest,
    depthWrite,
    side,
  });
  material.setValues({ specular: 0x181818, shininess: 24, flatShading: !geometry.hasAttribute("normal") });
  if (own.isMeshStandardMaterial) {
    const { emissive, emissiveMap, normalMap, normalScale } = own;
    material.setValues({ emissive, emissiveMap, normalMap, normalScale });
  }
  const uniforms: Record<string, IUniform> = {
    time: worldTime,
    bloodShown,
    marks: { value: looks.marks },
    glows: { value: looks.glows },
    state: { value: looks.state },
  };
  return patchShader(
    material,
    {
      name: "avatar",
      attributes: `attribute vec3 restPosition; attribute vec4 regions, regionWeights;
        uniform vec4 marks[${REGION_COUNT + 1}]; uniform float glows[${REGION_COUNT + 1}];`,
      varyings: "varying vec3 vRest; varying vec4 vMarks; varying float vGlow, vHead;",
      vertex: VERTEX_GLSL,
      functions: "uniform float time, bloodShown; uniform vec3 state;",
      surface: SURFACE_GLSL,
    },
    uniforms,
  );
}
