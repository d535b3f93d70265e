import type { Vector3 } from "three";
import { watched } from "../inspect/watch";
import { captioned } from "../present/Presentation";
import type { OrbitCamera, Pixel } from "../scene/OrbitCamera";
import { hitFigures } from "../scene/picking";
import type { SceneGraph } from "../scene/SceneGraph";

const MAX_PUPPETS_ALL_NAMED = 6;
const ABOVE_M = 0.22;

/** Name labels over puppets. In a crowd, only over those that are inspected, hovered or captioned. */
export class NameTags {
  private readonly tags = new Map<string, HTMLElement>();

  constructor(
    private readonly holder: HTMLElement,
    private readonly graph: SceneGraph,
    private readonly orbit: OrbitCamera,
  ) {}

  show(hovered: string | undefined): void {
    const puppets = this.graph.figures.filter(({ puppet }) => puppet).map(({ name }) => name);
    const few = puppets.length <= MAX_PUPPETS_ALL_NAMED ? puppets : captioned.value.map(({ who }) => who);
    const names = new Set([...few, watched.value, hovered].filter((name) => typeof name === "string"));
    for (const [name, tag] of this.tags) {
      if (names.has(name)) continue;
      tag.remove();
      this.tags.delete(name);
    }
    for (const name of names) {
      const tag = this.tags.get(name) ?? this.holder.appendChild(document.createElement("span"));
      const at = this.graph.locate(name, "head");
      const pixel = at && this.orbit.pixelOf([at.x, at.y, at.z + ABOVE_M]);
      this.tags.set(name, tag);
      if (tag.textContent !== name) tag.textContent = name;
      tag.hidden = !at || !pixel || this.coversAnother(name, at, pixel);
      tag.classList.toggle("chosen", name === watched.value);
      if (pixel) tag.style.translate = `calc(${Math.round(pixel.x)}px - 50%) calc(${Math.round(pixel.y)}px - 100%)`;
    }
  }

  /** A name drawn over a nearer puppet would read as that one's. */
  private coversAnother(name: string, head: Vector3, pixel: Pixel): boolean {
    const ray = this.orbit.rayThrough(pixel);
    const hit = hitFigures(
      ray,
      this.graph.figures.filter((figure) => figure.name !== name),
    );
    return name !== watched.value && hit !== null && hit.point.distanceTo(ray.origin) < head.distanceTo(ray.origin);
  }
}
