// Everything in the 3D scene, brought up to date from the server's frames.
import { Ray, Scene as ThreeScene, Vector3 } from "three";
import type { Catalogue, Effect, Frame, LinkState, ObjectEntry, Scene, Segment } from "../protocol.gen";
import type { RenderQuality } from "./AdaptiveQuality";
import { AvatarRenderer } from "./avatars/AvatarRenderer";
import type { Model } from "./avatars/Model";
import { Daylight } from "./Daylight";
import { Blood } from "./effects/Blood";
import { Bursts } from "./effects/Bursts";
import { drawEmitters, drawFire } from "./effects/emitters";
import { drawGoal, drawIndicators } from "./effects/indicators";
import { TINTS } from "./effects/particles";
import { Sprites } from "./effects/Sprites";
import { FigureRenderer } from "./figure/FigureRenderer";
import { centreOf, type Figure, type Glow, limbFigure, pieceOf, puppetFigure } from "./figure/figure";
import { bloodShown } from "./figure/skin";
import { Links } from "./Links";
import { Props } from "./Props";
import { type Hit, hitFigures, hitGround, hitLink, hitProp, nearest } from "./picking";
import { PoseSmoother } from "./poses";
import { SkyAndGround } from "./SkyAndGround";
import { worldTime } from "./shading";

const LINK_SUNK_M = 0.15; // a pin or a rope that is this far inside a solid can still be picked
const DOWN = new Vector3(0, 0, -1);

/** This tab's own display state, which is drawn along with the server's frame. */
export interface DisplayState {
  renderQuality: RenderQuality;
  withBlood: boolean;
  chosen: string | null;
  hovered: Hit | null;
  preview: Figure | null;
  /** A rope that has only one end tied yet. */
  looseRope: [Vector3, Vector3] | null;
  /** Where a click would put something. */
  target: Vector3 | null;
}

export class SceneGraph extends ThreeScene {
  readonly daylight = new Daylight();
  readonly skyAndGround = new SkyAndGround();
  readonly props = new Props();
  /** The avatars that have been loaded, by key. */
  readonly models = new Map<string, Model>();
  figures: Figure[] = [];
  rig: Segment[] = [];
  private frame: Frame | null = null;
  private kinds = new Map<string, ObjectEntry>();
  private readonly fine = new FigureRenderer(22);
  private readonly coarse = new FigureRenderer(7);
  private readonly avatars = new AvatarRenderer(this.models);
  private readonly links = new Links();
  private readonly sprites = new Sprites();
  private readonly smoother = new PoseSmoother();
  private readonly bursts = new Bursts();
  private readonly blood = new Blood((point) => this.surfaceUnder(point));

  constructor() {
    super();
    this.fog = this.skyAndGround.fog;
    this.add(this.daylight, this.skyAndGround, this.props, this.fine, this.coarse, this.avatars);
    this.add(this.links, this.sprites);
  }

  setCatalogue(catalogue: Catalogue): void {
    this.kinds = new Map(catalogue.objects.map((kind) => [kind.name, kind]));
    this.props.setCatalogue(catalogue);
  }

  setScene(scene: Scene): void {
    this.rig = scene.rig;
    this.props.setScene(scene);
    this.skyAndGround.setScene(scene);
    this.daylight.setUp((scene.camera.azimuth * Math.PI) / 180, scene.sky, scene.ground);
  }

  addEffect(effect: Effect, time: number): void {
    this.bursts.add(effect, time);
  }

  forgetAfter(time: number): void {
    this.bursts.forgetAfter(time);
    this.blood.forgetAfter(time);
  }

  /** Moves everything `share` of the way from where it was drawn to where `frame` has it. */
  show(frame: Frame, share: number, time: number, displayState: DisplayState): void {
    const { smoother, rig } = this;
    const { hovered, preview, looseRope, renderQuality } = displayState;
    this.frame = frame;
    worldTime.value = time % 1000;
    bloodShown.value = Number(displayState.withBlood);
    smoother.begin(share);
    const figures = [
      ...frame.puppets.map((puppet) =>
        puppetFigure(puppet, smoother.follow(`puppet:${puppet.name}`, puppet.poses), rig),
      ),
      ...frame.limbs.map((limb) => limbFigure(limb, smoother.follow(`limb:${limb.name}`, limb.poses), rig)),
    ];
    const glow: Glow = (figure, { segment }) =>
      figure.stance ? 0.7 : Number(figure.name === hovered?.name && segment.region === hovered.region);
    const drawn = this.avatars.show(preview ? [...figures, preview] : figures, rig, share, glow);
    this.figures = drawn.slice(0, figures.length);
    this.fine.visible = renderQuality.inDetail;
    this.coarse.visible = !renderQuality.inDetail;
    const mannequins = renderQuality.inDetail ? this.fine : this.coarse;
    mannequins.show(drawn, time, glow);
    this.props.show(frame, smoother, hovered?.name);
    this.props.setDetail(renderQuality.inDetail);
    const loose = looseRope && {
      name: "",
      kind: "rope" as const,
      start: looseRope[0].toArray(),
      end: looseRope[1].toArray(),
      length: 0,
    };
    this.links.show(loose ? [...frame.links, loose] : frame.links, this.skyAndGround.groundHeight);
    this.showEffects(frame, time, displayState);
  }

  private showEffects(frame: Frame, time: number, { withBlood, chosen, target, renderQuality }: DisplayState): void {
    const { sprites } = this;
    sprites.begin();
    if (renderQuality.shadowPixels === 0) this.drawBlobShadows();
    if (withBlood) this.blood.drawPools(sprites, time);
    if (target) sprites.addFlat("ring", target, 0.3, TINTS.white, 0.9);
    for (const figure of this.figures) {
      const pelvis = pieceOf(figure, "pelvis");
      const goal = figure.puppet?.goal;
      const foot = pelvis && figure.name === chosen ? this.surfaceUnder(pelvis.pose.at) : null;
      if (foot) sprites.addFlat("ring", foot, 0.42 * figure.scale, TINTS.white, 0.85);
      if (goal) {
        const point = new Vector3(...goal);
        drawGoal(
          sprites,
          time,
          point,
          foot || !this.skyAndGround.hasGround
            ? this.surfaceUnder(point)
            : point.clone().setZ(this.skyAndGround.groundHeight),
          foot,
        );
      }
    }
    for (const state of frame.objects) {
      const kind = this.kinds.get(state.kind);
      const prop = this.props.objects.get(state.name);
      if (kind && prop && (state.on || state.fire > 0)) drawEmitters(sprites, time, state, kind, prop);
    }
    for (const figure of this.figures) {
      drawIndicators(sprites, time, figure);
      Object.entries(figure.puppet?.flames ?? {}).forEach(([region, blaze], index) => {
        const piece = pieceOf(figure, region);
        if (piece) drawFire(sprites, time, centreOf(piece, figure), 0.09 * figure.scale, blaze, index * 17);
      });
      if (withBlood) this.blood.drawWounds(sprites, time, figure);
    }
    this.bursts.draw(sprites, time, withBlood);
  }

  /** Draws a blob shadow under each puppet, for when shadow maps are off. */
  private drawBlobShadows(): void {
    for (const figure of this.figures) {
      const pelvis = pieceOf(figure, "pelvis");
      if (pelvis) this.sprites.addFlat("glow", this.surfaceUnder(pelvis.pose.at), 0.6, TINTS.smoke, 0.6);
    }
  }

  /** Returns the centre of a puppet's region, or of an object. */
  locate(name: string, region = "chest"): Vector3 | null {
    const figure = this.figures.find((each) => each.name === name);
    const prop = this.props.objects.get(name);
    const piece = pieceOf(figure, region);
    if (figure && piece) return centreOf(piece, figure);
    return prop ? prop.localToWorld(prop.bounds.getCenter(new Vector3())) : null;
  }

  pick(ray: Ray, among: { figures: boolean; links: readonly LinkState["kind"][] }): Hit | null {
    const { scenery, objects, movers } = this.props;
    const { groundHeight } = this.skyAndGround;
    const links = (this.frame?.links ?? [])
      .filter(({ kind }) => among.links.includes(kind))
      .map((link) => hitLink(ray, link, groundHeight));
    const solids = [scenery, ...objects.values(), ...movers].map((prop) => hitProp(ray, prop));
    const figure = among.figures ? hitFigures(ray, this.figures) : null;
    const link = nearest(ray, links);
    const solid = nearest(ray, [figure, ...solids, hitGround(ray, groundHeight)]);
    const depth = (hit: Hit | null) => hit?.point.distanceTo(ray.origin) ?? Infinity;
    return link && depth(link) < depth(solid) + LINK_SUNK_M ? link : solid;
  }

  private surfaceUnder(point: Vector3): Vector3 {
    const ray = new Ray(point.clone().setZ(point.z + 0.05), DOWN);
    const hit = nearest(ray, [hitProp(ray, this.props.scenery), hitGround(ray, this.skyAndGround.groundHeight)]);
    return hit?.point ?? point.clone().setZ(this.skyAndGround.hasGround ? this.skyAndGround.groundHeight : point.z);
  }
}
