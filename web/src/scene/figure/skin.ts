// Varnished wood that shows what the puppet feels: pain throbs, blood loss drains it grey, and strain flushes it.
import { MeshPhongMaterial } from "three";
import { patchShader, worldTime } from "../shading";
import { FACE_GLSL } from "./face";

/** Each instance has these four vec4s, in this order. */
export const INSTANCE_ATTRIBUTES = ["paint", "marks", "state", "mood"] as const;

export const SURFACE = { wood: 0, painted: 1, face: 2, stump: 3 } as const;

export const bloodShown = { value: 1 };

const SURFACE_GLSL = /* glsl */ `
  float pallor = vState.x, strain = vState.y, wet = vState.z;
  int surface = int(vState.w + 0.5);
  vec3 cm = vLocal.xyz * 100.0;
  float pixel = length(fwidth(cm)) * 0.45;
  float rim = 1.0 - saturate(dot(normal, normalize(vViewPosition)));

  float grain = sin(cm.y * 2.6 + cm.x * 1.7 + 1.6 * sin(cm.z * 0.21 + cm.x * 0.5)) * saturate(1.0 - pixel);
  vec3 colour = mix(vec3(0.8, 0.49, 0.235), vec3(0.6, 0.68, 0.74), pallor) * (1.0 + 0.045 * grain);
  vec3 paint = mix(vPaint.rgb, vec3(dot(vPaint.rgb, vec3(0.3))) + 0.1, 0.6 * pallor);
  if (surface == ${SURFACE.painted}) colour = paint * (1.0 + 0.03 * grain);
  if (surface == ${SURFACE.face}) colour = mix(colour, vec3(0.85, 0.2, 0.1), 0.5 * strain * (1.0 - pallor));
  colour = mix(colour, paint * 0.3 + 0.015, vLocal.w);

  float blotch = 0.5 + 0.25 * (sin(cm.x * 0.7 + 2.0 * sin(cm.z * 0.41)) + sin(cm.z * 0.6 + 2.0 * sin(cm.y * 0.55)));
  colour = mix(colour, vec3(0.17, 0.07, 0.22), 0.7 * smoothstep(0.0, 0.5, sqrt(vMarks.y) * 0.9 - blotch));
  colour = mix(colour, vec3(0.03, 0.02, 0.018), 0.9 * smoothstep(0.0, 0.6, sqrt(vMarks.w) * 1.3 - blotch));
  vec3 wound = mix(vec3(0.1, 0.055, 0.03), vec3(0.5, 0.006, 0.015), bloodShown);
  float gash = abs(mod(cm.z + 0.5 * cm.y + 2.0, 23.0) - 11.5) - sqrt(vMarks.z) * 2.2 * (1.1 - blotch);
  if (vMarks.z > 0.0) colour = mix(colour, wound, 1.0 - smoothstep(-pixel, pixel, gash));
  if (surface == ${SURFACE.stump}) colour = wound;

  float ache = sqrt(vMarks.x) * (0.8 + 0.2 * sin(time * 9.0));
  colour = mix(colour, vec3(0.9, 0.07, 0.02), 0.5 * ache);
  if (surface == ${SURFACE.face} && cm.x > 3.6) {
    colour = paintFace(colour, vec2(cm.y, cm.z - 13.2), pixel, vMood, strain, pallor);
  }

  diffuseColor.rgb = colour * (1.0 - 0.25 * wet);
  specularStrength = 1.0 + 3.0 * wet;
  totalEmissiveRadiance = vec3(1.0, 0.09, 0.02) * ache * (0.06 + 0.9 * rim * rim)
    + colour * (0.3 * rim * rim * rim + 0.14 * (1.0 - rim) * (1.0 - rim))
    + vec3(1.0, 0.85, 0.55) * vPaint.a * (0.1 + 0.8 * rim * rim);
`;

export function skinMaterial(): MeshPhongMaterial {
  return patchShader(
    new MeshPhongMaterial({ specular: 0x303030, shininess: 36 }),
    {
      name: "skin",
      attributes: `attribute float joint; attribute vec4 ${INSTANCE_ATTRIBUTES.join(", ")};`,
      varyings: "varying vec4 vLocal; flat varying vec4 vPaint, vMarks, vState, vMood;",
      vertex: "vLocal = vec4(position, joint); vPaint = paint; vMarks = marks; vState = state; vMood = mood;",
      functions: `uniform float time, bloodShown;\n${FACE_GLSL}`,
      surface: SURFACE_GLSL,
    },
    { time: worldTime, bloodShown },
  );
}
