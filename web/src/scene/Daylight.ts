import { Color, DirectionalLight, Group, HemisphereLight, Vector3 } from "three";
import { UP } from "./poses";

const SUN_DISTANCE_M = 40;
const SUN_HEIGHT_RAD = 0.8;
const SUN_BESIDE_CAMERA_RAD = -0.85;
const NARROWEST_SHADOWS_M = 4;

/** A warm sun with shadows, under a cool sky. */
export class Daylight extends Group {
  private readonly sun = new DirectionalLight(0xfff0da, 2.05);
  private readonly sky = new HemisphereLight(0xdfeaff, 0xc9b79c, 1.85);
  private readonly toSun = new Vector3();

  constructor() {
    super();
    this.sky.position.copy(UP);
    this.sun.castShadow = true;
    this.sun.shadow.camera.up.copy(UP);
    this.sun.shadow.camera.far = 2 * SUN_DISTANCE_M;
    this.sun.shadow.radius = 1.6;
    this.sun.shadow.bias = -0.0002;
    this.add(this.sun, this.sun.target, this.sky);
  }

  /** Puts the sun behind a camera that looks along `azimuth`, so that every level opens well lit. */
  setUp(azimuth: number, sky: string, ground: string): void {
    const bearing = azimuth + Math.PI + SUN_BESIDE_CAMERA_RAD;
    this.toSun.set(Math.cos(bearing), Math.sin(bearing), Math.tan(SUN_HEIGHT_RAD)).setLength(SUN_DISTANCE_M);
    this.sky.color.set(0xdfeaff).lerp(new Color(sky), 0.3);
    this.sky.groundColor.set(0xc9b79c).lerp(new Color(ground), 0.2);
  }

  dispose(): void {
    this.sun.dispose();
  }

  /** Fits the shadow map to the view, in steps, since its edges shimmer when it moves. 0 pixels turns it off. */
  fitShadows(centre: Vector3, reach: number, pixels: number): void {
    const half =
      NARROWEST_SHADOWS_M * 1.4 ** Math.max(0, Math.ceil(Math.log(reach / NARROWEST_SHADOWS_M) / Math.log(1.4)));
    const { shadow, target, position } = this.sun;
    target.position.copy(centre).round();
    position.copy(target.position).add(this.toSun);
    Object.assign(shadow.camera, { left: -half, right: half, top: half, bottom: -half }).updateProjectionMatrix();
    // Disabling shadows would recompile every shader, so they are made invisible and no longer updated.
    const side = Math.max(pixels, 16);
    Object.assign(shadow, { intensity: Math.sign(pixels), autoUpdate: pixels > 0, normalBias: (3.5 * half) / side });
    if (shadow.mapSize.x !== side) {
      shadow.mapSize.set(side, side);
      shadow.map?.dispose();
      Object.assign(shadow, { map: null, needsUpdate: true });
    }
  }
}
