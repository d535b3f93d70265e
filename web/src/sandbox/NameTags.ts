import type { Vector3 } from "three";
import { captioned } from "../present/Presentation";
import { extraHeadRoom } from "../scene/figure/figure";
import type { OrbitCamera, Pixel } from "../scene/OrbitCamera";
import { hitFigures } from "../scene/picking";
import type { SceneGraph } from "../scene/SceneGraph";
import { percent } from "../widgets/words";
import { chosenPuppet } from "./state";

const MAX_PUPPETS_ALL_NAMED = 6;
const ABOVE_M = 0.22;
const VISIBLE_STRAIN = 0.05;

/** Labels over puppets: a name, and how near a strained will is to breaking. In a crowd, only those of interest. */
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
    const straining = new Map(
      this.graph.figures.flatMap(({ name, puppet }) =>
        puppet && puppet.strain > VISIBLE_STRAIN ? [[name, puppet.strain]] : [],
      ),
    );
    const names = new Set(
      [...few, ...straining.keys(), chosenPuppet.value, hovered].filter((name) => typeof name === "string"),
    );
    for (const [name, tag] of this.tags) {
      if (names.has(name)) continue;
      tag.remove();
      this.tags.delete(name);
    }
    for (const name of names) {
      const tag = this.tags.get(name) ?? this.holder.appendChild(document.createElement("span"));
      const at = this.graph.locate(name, "head");
      const above = ABOVE_M + extraHeadRoom(this.graph.figures.find((figure) => figure.name === name));
      const pixel = at && this.orbit.pixelOf([at.x, at.y, at.z + above]);
      this.tags.set(name, tag);
      const strain = straining.get(name);
      const text = strain ? `${name}\n${percent(strain)} to breaking point` : name;
      if (tag.textContent !== text) tag.textContent = text;
      tag.classList.toggle("straining", strain !== undefined);
      tag.style.setProperty("--level", percent(strain ?? 0));
      tag.hidden = !at || !pixel || this.coversAnother(name, at, pixel);
      tag.classList.toggle("chosen", name === chosenPuppet.value);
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
    return (
      name !== chosenPuppet.value && hit !== null && hit.point.distanceTo(ray.origin) < head.distanceTo(ray.origin)
    );
  }
}
