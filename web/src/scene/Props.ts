// Keeps a prop for the scenery, for each mover and for each object in the frame.
import { Group } from "three";
import type { Catalogue, Frame, Scene, Shape } from "../protocol.gen";
import { Prop } from "./Prop";
import type { PoseSmoother } from "./poses";
import { discardModel, ENDLESS_M, type Model, modelOf } from "./shapes";

const SAME_HEIGHT_M = 0.02; // a patch of colour is often laid just above the floor

const isLevel = ({ shape, rotation: [, x, y] }: Shape) => shape === "plane" && Math.hypot(x, y) < 1e-3;
const areaOf = ({ size: [x, y] }: Shape) => (x || ENDLESS_M) * (y || ENDLESS_M);

/** Returns the horizontal plane that `SkyAndGround` draws without end: the highest, and of those the largest. */
export function groundOf(scenery: Shape[]): Shape | undefined {
  const above = (a: Shape, b: Shape) => (Math.abs(b.at[2] - a.at[2]) > SAME_HEIGHT_M ? b.at[2] - a.at[2] : 0);
  return scenery.filter(isLevel).sort((a, b) => above(a, b) || areaOf(b) - areaOf(a))[0];
}

export class Props extends Group {
  scenery = new Prop(modelOf([]));
  readonly objects = new Map<string, Prop>();
  movers: Prop[] = [];
  private models = new Map<string, Model>();

  setCatalogue({ objects }: Catalogue): void {
    this.keepOnly(new Set());
    // A kind that has been deleted keeps its model, since objects of that kind may still be in the world.
    for (const { name, shapes } of objects) {
      const old = this.models.get(name);
      if (old) discardModel(old);
      this.models.set(name, modelOf(shapes));
    }
  }

  setScene({ scenery, movers, meshes }: Scene): void {
    for (const prop of [this.scenery, ...this.movers]) {
      prop.discard();
      discardModel(prop.model);
    }
    const ground = groundOf(scenery);
    this.scenery = new Prop(
      modelOf(
        scenery.filter((shape) => shape !== ground),
        meshes,
      ),
    );
    this.movers = movers.map(({ name, shapes }) => Object.assign(new Prop(modelOf(shapes, meshes)), { name }));
    this.add(this.scenery, ...this.movers);
  }

  modelOf(kind: string): Model | undefined {
    return this.models.get(kind);
  }

  show(frame: Frame, smoother: PoseSmoother, picked: string | undefined): void {
    for (const [index, pose] of smoother.follow("movers", frame.movers).entries()) this.movers[index]?.moveTo(pose);
    this.keepOnly(new Set(frame.objects.map(({ name }) => name)));
    for (const { name, kind, pose, on, charred, wet } of frame.objects) {
      const prop = this.propFor(name, kind);
      const [shown] = smoother.follow(`object:${name}`, pose);
      if (shown) prop?.moveTo(shown);
      prop?.state.set(Number(on), charred, Number(wet), Number(name === picked));
    }
  }

  setDetail(inDetail: boolean): void {
    for (const prop of [this.scenery, ...this.movers, ...this.objects.values()]) prop.setDetail(inDetail);
  }

  private propFor(name: string, kind: string): Prop | undefined {
    const known = this.objects.get(name);
    const model = this.models.get(kind);
    if (!model || known?.model === model) return known;
    known?.discard();
    const prop = Object.assign(new Prop(model), { name });
    this.objects.set(name, prop);
    this.add(prop);
    return prop;
  }

  private keepOnly(names: Set<string>): void {
    for (const [name, prop] of this.objects) {
      if (names.has(name)) continue;
      prop.discard();
      this.objects.delete(name);
    }
  }
}
