// Turns pointing, clicking and dragging into commands for the current tool.
import { effect } from "@preact/signals";
import { Plane, Vector3 } from "three";
import { vocabulary, watched } from "../inspect/watch";
import { send, sendThrottled } from "../net/connection";
import { presenting } from "../present/Presentation";
import type { Strike } from "../protocol.gen";
import type { OrbitCamera, Pixel } from "../scene/OrbitCamera";
import { type Hit, spotOf } from "../scene/picking";
import type { DisplayState, SceneGraph } from "../scene/SceneGraph";
import { notify } from "../widgets/Notices";
import { chosenPuppet, goalKind, goalPuppet, posture, pull, strength, tool, turns } from "./state";
import { LINKS_BY_TOOL, type ToolName } from "./tools";

const FLICK_MS = 120;
const MIN_THROW_SPEED = 2.5; // metres a second
const MAX_THROW_SPEED = 25;
const PUSH_STEP_M = 0.25;
const LYING_M = 0.25; // of the head over the pelvis

export class ToolController {
  hovered: Hit | null = null;
  private pointer: Pixel | null = null;
  private held: { plane: Plane; trail: { at: Vector3; when: number }[] } | null = null;
  private ropeStart: { hit: Hit; offset: Vector3 } | null = null;

  constructor(
    private readonly graph: SceneGraph,
    private readonly orbit: OrbitCamera,
  ) {
    effect(() => {
      tool.value;
      this.ropeStart = null;
    });
  }

  get isHolding(): boolean {
    return this.held !== null;
  }

  pointAt(pixel: Pixel | null): void {
    this.pointer = pixel;
    if (this.held) this.drag();
  }

  /** Picks what is under the pointer. Call it on every frame, since objects move under a still pointer. */
  update(): void {
    const { pointer } = this;
    const using = tool.value;
    const among =
      typeof using === "string"
        ? { figures: true, links: LINKS_BY_TOOL[using] ?? [] }
        : { figures: using.what === "object", links: [] };
    this.hovered = pointer && !this.held ? this.graph.pick(this.orbit.rayThrough(pointer), among) : null;
  }

  displayState(): Pick<DisplayState, "hovered" | "looseRope" | "target"> {
    const { hovered } = this;
    const start = this.tiedEnd();
    const aims = tool.value === "goal" ? hovered?.what !== "puppet" : typeof tool.value !== "string";
    return {
      hovered: aims ? null : hovered,
      looseRope: start && hovered ? [start.point, hovered.point] : null,
      target: aims && hovered && !presenting.value ? hovered.point : null,
    };
  }

  placing() {
    if (typeof tool.value === "string" || !this.hovered || presenting.value) return null;
    const bearing = this.orbit.shown.azimuth + Math.PI + (turns.value * Math.PI) / 4;
    return { ...tool.value, at: this.hovered.point, facing: Math.atan2(Math.sin(bearing), Math.cos(bearing)) };
  }

  /** Starts a drag, which `pointAt` continues. A puppet cannot pull free of a firm one. */
  grab(hit: Hit, firm = false): void {
    // An upright plane, so that up on the screen lifts. Seen from above, it tips over to face the camera.
    const facing = this.orbit.camera.getWorldDirection(new Vector3());
    if (Math.abs(facing.z) < 0.7) facing.setZ(0).normalize();
    this.held = { plane: new Plane().setFromNormalAndCoplanarPoint(facing, hit.point), trail: [] };
    send({ type: "Grab", spot: spotOf(hit), firm });
  }

  /** Moves what is held away from the camera, or toward it. */
  push(direction: number): void {
    if (!this.held) return;
    this.held.plane.constant -= direction * PUSH_STEP_M;
    this.drag();
  }

  release(): void {
    if (!this.held) return;
    const recent = this.held.trail.filter(({ when }) => performance.now() - when < FLICK_MS);
    const [first, last] = [recent[0], recent.at(-1)];
    const seconds = first && last ? (last.when - first.when) / 1000 : 0;
    const flick = first && last && seconds > 0.01 ? last.at.clone().sub(first.at).divideScalar(seconds) : new Vector3();
    const velocity = flick.length() > MIN_THROW_SPEED ? flick.clampLength(0, MAX_THROW_SPEED - 0.01).toArray() : null;
    send({ type: "Release", velocity });
    this.held = null;
  }

  /** Uses the tool on `hit`, which is what was under the pointer when it was pressed. */
  click(hit: Hit | null): void {
    const placing = this.placing();
    const on = hit?.what === "puppet" ? spotOf(hit) : null;
    if (placing) send({ type: "Place", ...placing, at: on?.point ?? placing.at.toArray(), posture: posture.value, on });
    else if (hit && typeof tool.value === "string") this.apply(tool.value, hit);
  }

  private apply(using: ToolName, hit: Hit): void {
    const spot = spotOf(hit);
    const name = hit.name;
    if (using === "goal" && goalKind.value === "fetch") this.fetch(hit);
    else if (using === "goal") this.setGoal(hit);
    else if (using === "rope") this.tie(hit);
    else if (using === "shoot") this.strike(using, hit);
    else if (!name) return;
    else if (using === "grab") watched.value = hit.what === "puppet" ? name : watched.value;
    else if (using === "pin") send({ type: "Pin", spot });
    else if (using === "use") send({ type: "Use", name });
    else if (using === "delete") send({ type: "Delete", name });
    else this.strike(using, hit);
  }

  private strike(using: Strike["tool"], hit: Hit): void {
    const direction = hit.point.clone().sub(this.orbit.camera.position).normalize().toArray();
    send({ type: "Strike", tool: using, spot: spotOf(hit), direction, strength: strength.value });
  }

  /** An objective with a point is given to the chosen puppet. One without is given to the puppet that is clicked. */
  private setGoal(hit: Hit): void {
    const who = chosenPuppet.value;
    const info = vocabulary.value?.objectives.find(({ name }) => name === goalKind.value);
    if (!info) return;
    const objective = { kind: info.name, point: hit.point.toArray(), pull: pull.value };
    if (hit.what === "puppet" && hit.name) {
      (watched.value === null ? goalPuppet : watched).value = hit.name;
      if (!info.has_point) send({ type: "Want", who: hit.name, objective: { ...objective, region: hit.region } });
    } else if (!info.has_point) {
      notify("info", "Click a part of a puppet.");
    } else if (who === null) {
      notify("info", "Click a puppet first.");
    } else {
      const away = (region: string) => this.graph.locate(who, region)?.distanceTo(hit.point) ?? Number.MAX_VALUE;
      const [region] = info.regions.toSorted((a, b) => away(a) - away(b));
      send({ type: "Want", who, objective: { ...objective, region } });
    }
  }

  /** A click on a puppet that stands chooses it. One that lies can be fetched. */
  private fetch({ what, name }: Hit): void {
    const who = chosenPuppet.value;
    const height = (region: string) => (name ? (this.graph.locate(name, region)?.z ?? 0) : 0);
    const stands = height("head") - height("pelvis") > LYING_M;
    if (what === "puppet" && name && (who === null || stands))
      (watched.value === null ? goalPuppet : watched).value = name;
    else if (who === null) notify("info", "Click a puppet first.");
    else if (name && name !== who) send({ type: "Fetch", who, name, pull: pull.value });
  }

  private tie(hit: Hit): void {
    const start = this.tiedEnd();
    if (start) send({ type: "Rope", start: spotOf(start), end: spotOf(hit) });
    this.ropeStart = start ? null : { hit, offset: hit.point.clone().sub(this.middleOf(hit)) };
  }

  /** Returns the first end of an unfinished rope, which follows what it is tied to. */
  private tiedEnd(): Hit | null {
    const start = this.ropeStart;
    return start && { ...start.hit, point: this.middleOf(start.hit).add(start.offset) };
  }

  private middleOf({ name, region, point }: Hit): Vector3 {
    return (name ? this.graph.locate(name, region) : null) ?? point.clone();
  }

  private drag(): void {
    const { held, pointer } = this;
    const at = held && pointer && this.orbit.rayThrough(pointer).intersectPlane(held.plane, new Vector3());
    if (!at) return;
    at.setZ(Math.max(at.z, this.graph.skyAndGround.groundHeight + 0.02)).clampLength(0, 900);
    held.trail = [...held.trail.slice(-20), { at, when: performance.now() }];
    sendThrottled({ type: "Drag", to: at.toArray() });
  }
}
