// Fetches the avatars that the palette and the world use. They are large, so one is asked for at a time.
import { on, send } from "../net/connection";
import type { AvatarModel } from "../protocol.gen";
import { Model } from "../scene/avatars/Model";
import type { SceneGraph } from "../scene/SceneGraph";
import { notify } from "../widgets/Notices";

export function fetchAvatars(graph: SceneGraph, onLoad: () => void): void {
  const { models } = graph;
  const failed = new Set<string>();
  let inPalette: (string | null)[] = [];
  let asked: string | null = null;

  const load = async (news: AvatarModel) => {
    try {
      if (news.glb) models.set(news.avatar, await Model.load(news, graph.rig));
    } catch (error) {
      notify("warning", `A character cannot be drawn in this browser, so it is a mannequin. ${error}`);
    }
    if (!models.has(news.avatar)) failed.add(news.avatar);
    asked = null;
    onLoad();
  };

  on("Catalogue", ({ sorts }) => {
    inPalette = sorts.map(({ avatar }) => avatar);
  });
  // A greeting, after which no answer is coming.
  on("Vocabulary", () => {
    asked = null;
    failed.clear();
  });
  on("AvatarModel", load);
  on("Frame", ({ puppets, limbs }) => {
    const wanted = [...[...puppets, ...limbs].map(({ skin }) => skin?.avatar), ...inPalette];
    for (const key of failed) if (!wanted.includes(key)) failed.delete(key);
    for (const [key, model] of models) {
      if (wanted.includes(key)) continue;
      models.delete(key);
      model.dispose();
    }
    if (asked !== null) return;
    asked = wanted.find((key) => key && !models.has(key) && !failed.has(key)) ?? null;
    if (asked !== null) send({ type: "FetchAvatar", avatar: asked });
  });
}
