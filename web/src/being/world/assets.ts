// Decodes the land's layers and the sprite sheet.
import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { bytesOf } from "../../net/bytes";
import { latest } from "../../net/connection";
import type { Landscape, SpriteSheet } from "../../protocol.gen";
import { notify } from "../../widgets/Notices";

const USUAL_SIZE = { width: 1024, height: 512 };
// The palette file's colours, so that the view of cell types looks like the maps that people paint.
const CELL_COLOURS: Record<string, string> = {
  Soil: "#996633",
  Water: "#3399ff",
  TreeBranch: "#cc6600",
  TreeRoot: "#993399",
  LeafPoint: "#ffff00",
  Leaf: "#33cc33",
};

export const colourOfCell = (name: string): string | undefined => CELL_COLOURS[name];

function pictureOf(base64: string): Promise<ImageBitmap> {
  const file = new Blob([bytesOf(base64) as Uint8Array<ArrayBuffer>], { type: "image/png" });
  return createImageBitmap(file, { colorSpaceConversion: "none" });
}

async function decodeLand(news: Landscape) {
  const pictures = [pictureOf(news.far), pictureOf(news.background), pictureOf(news.foreground)] as const;
  const [far, background, foreground] = await Promise.all(pictures);
  return {
    width: news.width,
    height: news.height,
    far,
    background: { picture: background, cells: bytesOf(news.background_cells) },
    foreground: { picture: foreground, cells: bytesOf(news.foreground_cells) },
    cellNames: news.cell_names,
  };
}

async function decodeSheet(news: SpriteSheet) {
  return { picture: await pictureOf(news.picture), frames: news.frames };
}

export type Land = Awaited<ReturnType<typeof decodeLand>>;
export type Sheet = Awaited<ReturnType<typeof decodeSheet>>;

/** Decodes each message. The last result stays until the next is ready, and a stale one is dropped. */
function decoded<News, Result>(news: ReadonlySignal<News | null>, decode: (news: News) => Promise<Result>) {
  const result = signal<Result | null>(null);
  news.subscribe(async (fresh) => {
    try {
      const done = fresh && (await decode(fresh));
      if (fresh === news.peek()) result.value = done;
    } catch (error) {
      notify("error", `This browser could not decode a picture of the world: ${error}`);
    }
  });
  return result as ReadonlySignal<Result | null>;
}

export const land = decoded(latest("Landscape"), decodeLand);
export const sheet = decoded(latest("SpriteSheet"), decodeSheet);
export const worldSize = computed(() => land.value ?? USUAL_SIZE);

export function cellAt(
  { width, cellNames, ...layers }: Land,
  layer: "foreground" | "background",
  x: number,
  y: number,
) {
  const value = layers[layer].cells[y * width + x] ?? 0;
  return { value, name: cellNames[value] ?? "Unknown" };
}
