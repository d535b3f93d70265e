// Small pictures of the catalogue's sorts and objects, drawn by the same renderer as the world.
import { Color, Fog, PerspectiveCamera, Scene, Sphere, Vector3, type WebGLRenderer } from "three";
import type { Segment, SortEntry } from "../protocol.gen";
import { AvatarRenderer } from "./avatars/AvatarRenderer";
import type { Model as Avatar } from "./avatars/Model";
import { Daylight } from "./Daylight";
import { FigureRenderer } from "./figure/FigureRenderer";
import { centreOf, type Figure, pieceOf, restingFigure } from "./figure/figure";
import { Prop } from "./Prop";
import { UP } from "./poses";
import type { Model } from "./shapes";

const TILE_PIXELS = 128;
const FIELD_OF_VIEW_RAD = 0.4;
const TILE_COLOUR = "#4a5466";

export type Subject = { sort: SortEntry } | { model: Model };

/** Renders each subject to a data URL. It resizes and overwrites the renderer's canvas. */
export function renderThumbnails(
  renderer: WebGLRenderer,
  rig: Segment[],
  models: ReadonlyMap<string, Avatar>,
  subjects: Subject[],
): string[] {
  // The same lights and fog as the world's, so that no shader is compiled twice.
  const studio = Object.assign(new Scene(), { fog: new Fog(0, 500, 600), background: new Color(TILE_COLOUR) });
  const daylight = new Daylight();
  const figures = new FigureRenderer(12);
  const avatars = new AvatarRenderer(models);
  const camera = new PerspectiveCamera((FIELD_OF_VIEW_RAD * 180) / Math.PI, 1, 0.05, 100);
  camera.up.copy(UP);
  daylight.setUp(Math.PI * 1.1, "#ffffff", "#ffffff");
  daylight.fitShadows(new Vector3(), 1, 0);
  studio.add(daylight, figures, avatars);

  // All thumbnails are rendered in one strip, since reading a canvas back is what takes the time.
  const width = subjects.length * TILE_PIXELS;
  renderer.setDrawingBufferSize(width, TILE_PIXELS, 1);
  renderer.setScissorTest(true);
  subjects.forEach((subject, index) => {
    const prop = "model" in subject ? new Prop(subject.model) : null;
    const frame = prop?.bounds.getBoundingSphere(new Sphere()) ?? new Sphere();
    const shown = avatars.show("sort" in subject ? [restingFigure(subject.sort, rig, new Vector3(), 0)] : [], rig, 1);
    figures.show(shown, 0);
    if (shown[0]) frame.copy(portraitOf(shown[0]));
    prop?.setDetail(true);
    if (prop) studio.add(prop);
    const from = prop ? new Vector3(1, -0.9, 0.7) : new Vector3(1, -0.25, 0.08);
    camera.position.copy(frame.center).add(from.setLength((frame.radius * 0.92) / Math.sin(FIELD_OF_VIEW_RAD / 2)));
    camera.lookAt(frame.center);
    const tile = [index * TILE_PIXELS, 0, TILE_PIXELS, TILE_PIXELS] as const;
    renderer.setViewport(...tile);
    renderer.setScissor(...tile);
    renderer.render(studio, camera);
    prop?.removeFromParent();
  });
  renderer.setScissorTest(false);

  const strip = copyOf(renderer.domElement, 0, width);
  figures.dispose();
  avatars.dispose();
  daylight.dispose();
  return subjects.map((_, index) => copyOf(strip, index * TILE_PIXELS, TILE_PIXELS).toDataURL());
}

/** Frames the head and shoulders, however large an avatar's head is. */
function portraitOf(figure: Figure): Sphere {
  const head = pieceOf(figure, "head");
  if (!figure.isSkinned || !head) return new Sphere(new Vector3(0, 0, figure.height * 0.86), 0.32);
  const radius = Math.max(1.35 * Math.max(...head.segment.shape.size), 0.3) * figure.scale;
  const centre = centreOf(head, figure);
  return new Sphere(centre.setZ(centre.z + head.segment.shape.size[2] * figure.scale - 0.85 * radius), radius);
}

function copyOf(source: HTMLCanvasElement, left: number, width: number): HTMLCanvasElement {
  const copy = Object.assign(document.createElement("canvas"), { width, height: TILE_PIXELS });
  copy.getContext("2d", { willReadFrequently: true })?.drawImage(source, -left, 0);
  return copy;
}
