// Caches the palette's thumbnails, and renders them a few at a time.
import { signal } from "@preact/signals";
import type { WebGLRenderer } from "three";
import type { SceneGraph } from "../scene/SceneGraph";
import { renderThumbnails } from "../scene/thumbnails";
import { catalogue, type Placing } from "./state";

const MAX_AT_ONCE = 6;

const pictures = signal(new Map<string, string>());

/** A sort or an object that is saved again under its name keeps its key only if it looks the same. */
function keyOf({ what, kind }: Placing): string {
  const sort = what === "puppet" ? catalogue.value?.sorts.find(({ name }) => name === kind) : undefined;
  const shapes = catalogue.value?.objects.find(({ name }) => name === kind)?.shapes;
  return sort ? `${what} ${sort.colour} ${sort.height} ${sort.avatar}` : `${what} ${JSON.stringify(shapes)}`;
}

export const thumbnailOf = (placing: Placing): string | undefined => pictures.value.get(keyOf(placing));

/** Renders a few missing thumbnails, so that the page never waits long. Returns whether there were any. */
export function drawSomeThumbnails(renderer: WebGLRenderer, graph: SceneGraph): boolean {
  const { sorts = [], objects = [] } = catalogue.value ?? {};
  const everyone = [
    ...sorts
      .filter(({ avatar }) => avatar === null || graph.models.has(avatar))
      .map((sort) => ({ key: keyOf({ what: "puppet", kind: sort.name }), sort })),
    ...objects.flatMap(({ name }) => {
      const model = graph.props.modelOf(name);
      return model ? [{ key: keyOf({ what: "object", kind: name }), model }] : [];
    }),
  ];
  const subjects = everyone.filter(({ key }) => !pictures.value.has(key)).slice(0, MAX_AT_ONCE);
  if (subjects.length === 0) return false;
  const drawn = renderThumbnails(renderer, graph.rig, graph.models, subjects);
  pictures.value = new Map([
    ...pictures.value,
    ...subjects.map(({ key }, index) => [key, drawn[index] ?? ""] as const),
  ]);
  return true;
}
