import { MathUtils, PerspectiveCamera, Ray, Vector3 } from "three";
import type { Camera } from "../protocol.gen";
import { type Triple, UP } from "./poses";

const { clamp, degToRad, radToDeg, lerp, euclideanModulo } = MathUtils;

const FIELD_OF_VIEW_DEG = 42;
const NEAREST_M = 0.8;
const FARTHEST_M = 80;
const FARTHEST_FROM_HOME_M = 500;
const STEEPEST_RAD = 1.5;
const LOWEST_EYE_M = 0.15;
const EASE_S = 0.07;

export interface Pixel {
  x: number;
  y: number;
}

/** A camera that orbits a point. Input moves `wanted`, and `shown` eases toward it. */
export class OrbitCamera {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW_DEG, 1, 0.15, 300);
  readonly wanted = {
    centre: new Vector3(0, 0, 1),
    distance: 6,
    azimuth: 0,
    elevation: -0.3,
    shift: 0,
    lift: 0,
    zoom: 1,
  };
  readonly shown = { ...this.wanted, centre: this.wanted.centre.clone() };
  width = 1;
  height = 1;

  constructor() {
    this.camera.up.copy(UP);
  }

  load({ look_at, distance, azimuth, elevation }: Camera): void {
    this.wanted.centre.set(...look_at);
    Object.assign(this.wanted, { distance, azimuth: degToRad(azimuth), elevation: degToRad(elevation) });
    Object.assign(this.shown, this.wanted, { centre: this.wanted.centre.clone() });
  }

  save(): Camera {
    const { centre, distance, azimuth, elevation } = this.wanted;
    const degrees = euclideanModulo(radToDeg(azimuth), 360);
    return { look_at: centre.toArray(), distance, azimuth: degrees, elevation: radToDeg(elevation) };
  }

  turn(right: number, down: number): void {
    this.wanted.azimuth -= right * 0.006;
    this.wanted.elevation = clamp(this.wanted.elevation - down * 0.005, -STEEPEST_RAD, 0.3);
  }

  /** Pans over the ground by a drag in pixels. */
  pan(right: number, down: number): void {
    const { centre, azimuth, distance } = this.wanted;
    const metres = (2 * distance * Math.tan(degToRad(FIELD_OF_VIEW_DEG / 2))) / this.height;
    centre.add(new Vector3(down * 2, right, 0).multiplyScalar(metres).applyAxisAngle(UP, azimuth));
    centre.clampLength(0, FARTHEST_FROM_HOME_M);
  }

  zoom(factor: number): void {
    this.wanted.distance = clamp(this.wanted.distance * factor, NEAREST_M, FARTHEST_M);
  }

  /** Returns whether the view is still on the move. */
  update(seconds: number, groundHeight: number): boolean {
    const { wanted, shown, camera, width, height } = this;
    const share = 1 - Math.exp(-seconds / EASE_S);
    let left = shown.centre.lerp(wanted.centre, share).distanceTo(wanted.centre);
    for (const key of ["distance", "azimuth", "elevation", "shift", "lift", "zoom"] as const) {
      shown[key] = lerp(shown[key], wanted[key], share);
      left += Math.abs(shown[key] - wanted[key]);
    }
    const forward = new Vector3(Math.cos(shown.azimuth), Math.sin(shown.azimuth), Math.tan(shown.elevation));
    camera.position.copy(shown.centre).sub(forward.setLength(shown.distance));
    camera.position.z = Math.max(camera.position.z, groundHeight + LOWEST_EYE_M);
    camera.lookAt(shown.centre);
    camera.zoom = shown.zoom;
    // The middle of the view sits in the middle of what the panels leave free.
    camera.setViewOffset(width, height, -shown.shift, shown.lift, width, height);
    camera.updateMatrixWorld();
    return left > 0.002;
  }

  rayThrough({ x, y }: Pixel): Ray {
    const far = new Vector3((2 * x) / this.width - 1, 1 - (2 * y) / this.height, 0.5).unproject(this.camera);
    return new Ray(this.camera.position.clone(), far.sub(this.camera.position).normalize());
  }

  /** Projects a point to the screen. Returns null for one behind the camera. */
  pixelOf(point: Triple): Pixel | null {
    const { x, y, z } = new Vector3(...point).project(this.camera);
    return z < 1 ? { x: ((x + 1) / 2) * this.width, y: ((1 - y) / 2) * this.height } : null;
  }
}
