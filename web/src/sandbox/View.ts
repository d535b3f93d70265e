// The 3D view. It takes the server's frames, and renders when something has changed and the GPU is ready.
import { effect } from "@preact/signals";
import { Quaternion, WebGLRenderer } from "three";
import { watched } from "../inspect/watch";
import { on } from "../net/connection";
import { presenting } from "../present/Presentation";
import type { Camera, Frame, Scene } from "../protocol.gen";
import { AdaptiveQuality, isSoftwareRenderer } from "../scene/AdaptiveQuality";
import { restingFigure } from "../scene/figure/figure";
import { OrbitCamera } from "../scene/OrbitCamera";
import { Prop } from "../scene/Prop";
import { Pose, UP } from "../scene/poses";
import { SceneGraph } from "../scene/SceneGraph";
import { fetchAvatars } from "./avatars";
import { NameTags } from "./NameTags";
import { catalogue, chosenPuppet, following, quality, showBlood, steered, tool, turns } from "./state";
import { ToolController } from "./ToolController";
import { drawSomeThumbnails } from "./thumbnails";

const SMOOTHING_S = 0.03;
const CATCH_UP_MS = 150; // for the smoothing to arrive
const SHARPEN_AFTER_MS = 700;
const ZOOM_AMONG_PANELS = 0.84;
const MIN_ZOOM = 0.12; // where the panels leave no room at all

export class View {
  readonly orbit = new OrbitCamera();
  readonly graph: SceneGraph;
  readonly controller: ToolController;
  /** Whether the picture is up to date and nothing is moving. */
  isSettled = false;
  frame: Frame | null = null;
  private readonly renderer: WebGLRenderer;
  private readonly adaptiveQuality: AdaptiveQuality;
  private readonly tags: NameTags;
  private scene: Scene | null = null;
  private frameText = "";
  private preview: Prop | null = null;
  private lacksThumbnails = false;
  private changedAt = 0;
  private drawnAt = 0;

  private shownTime = 0;

  /** Throws where there is no WebGL. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    tagHolder: HTMLElement,
  ) {
    const isSoftware = isSoftwareRenderer();
    this.renderer = new WebGLRenderer({ canvas, antialias: !isSoftware });
    this.renderer.shadowMap.enabled = true;
    this.adaptiveQuality = new AdaptiveQuality(this.renderer.getContext() as WebGL2RenderingContext, isSoftware);
    this.graph = new SceneGraph();
    this.controller = new ToolController(this.graph, this.orbit);
    this.tags = new NameTags(tagHolder, this.graph, this.orbit);
    this.listen();
    new ResizeObserver(() => this.invalidate()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.invalidate());
    // Animation frames stop while the tab is hidden, and so does all drawing.
    this.renderer.setAnimationLoop((now) => this.tick(now));
  }

  invalidate(): void {
    this.changedAt = performance.now();
    this.isSettled = false;
  }

  aim(camera: Camera): void {
    this.orbit.load(camera);
    this.invalidate();
  }

  private listen(): void {
    on("Catalogue", (news) => {
      this.graph.setCatalogue(news);
      this.lacksThumbnails = true;
      this.invalidate();
    });
    fetchAvatars(this.graph, () => {
      this.lacksThumbnails = true;
      this.invalidate();
    });
    on("Scene", (scene) => {
      if (scene.name !== this.scene?.name) this.orbit.load(scene.camera);
      if (scene.serial !== this.scene?.serial) this.graph.forgetAfter(-1);
      this.scene = scene;
      this.graph.setScene(scene);
      this.invalidate();
    });
    on("Frame", (frame) => {
      // A paused world is sent over and over, but an edit can change it while its time stands still.
      const text = frame.time === this.frame?.time ? JSON.stringify(frame) : "";
      if (!text || text !== this.frameText) this.invalidate();
      this.frame = frame;
      this.frameText = text;
    });
    on("Clock", ({ latest }) => this.graph.forgetAfter(latest + 0.05));
    on("Effect", (news) => this.graph.addEffect(news, this.frame?.time ?? 0));
    effect(() => {
      for (const choice of [watched, chosenPuppet, tool, turns, showBlood, quality, presenting, following, steered])
        choice.value;
      this.invalidate();
    });
  }

  private tick(now: number): void {
    const { frame, orbit, graph, adaptiveQuality, renderer } = this;
    if (!frame || frame.scene !== this.scene?.serial) return;
    if (!adaptiveQuality.isReady(now) || this.isSettled) return;
    const isCaughtUp = !this.lacksThumbnails && this.drawnAt > this.changedAt + CATCH_UP_MS;
    if (isCaughtUp && now < this.changedAt + SHARPEN_AFTER_MS) return;
    if (this.lacksThumbnails && this.drawnAt > 0) this.lacksThumbnails = drawSomeThumbnails(renderer, graph);
    const seconds = (now - this.drawnAt) / 1000;
    this.drawnAt = now;

    const share = 1 - Math.exp(-seconds / SMOOTHING_S);
    this.shownTime += (frame.time - this.shownTime) * (Math.abs(frame.time - this.shownTime) > 0.2 ? 1 : share);
    this.aimCamera();
    if (orbit.update(seconds, graph.skyAndGround.groundHeight)) this.invalidate();
    this.controller.update();
    const quietMs = quality.value === "automatic" ? SHARPEN_AFTER_MS : CATCH_UP_MS;
    this.isSettled = !this.lacksThumbnails && now > this.changedAt + quietMs;
    const renderQuality = adaptiveQuality.renderQuality(quality.value, this.isSettled);
    graph.show(frame, share, this.shownTime, {
      ...this.controller.displayState(),
      renderQuality,
      withBlood: showBlood.value,
      chosen: presenting.value ? null : chosenPuppet.value,
      preview: this.previewPlacing(),
    });
    graph.skyAndGround.centreOn(orbit.camera.position, orbit.shown.distance);
    graph.daylight.fitShadows(orbit.shown.centre, orbit.shown.distance * 1.1, renderQuality.shadowPixels);
    this.tags.show(this.controller.hovered?.name);

    const [width, height] = [
      Math.round(orbit.width * renderQuality.scale),
      Math.round(orbit.height * renderQuality.scale),
    ];
    if (this.canvas.width !== width || this.canvas.height !== height) renderer.setDrawingBufferSize(width, height, 1);
    renderer.render(graph, orbit.camera);
    adaptiveQuality.noteFrame(now);
  }

  private aimCamera(): void {
    const { orbit, canvas } = this;
    [orbit.width, orbit.height] = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
    const followed = steered.value ?? (following.value ? watched.value : null);
    const subject = followed !== null && this.graph.locate(followed, "abdomen");
    if (this.controller.isHolding) return; // moving the camera would move what is being dragged
    if (subject) orbit.wanted.centre.copy(subject);
    // The view is centred on what the panels leave free.
    const free = document.querySelector(presenting.value ? ".stage" : ".middle")?.getBoundingClientRect();
    orbit.wanted.shift = free ? free.x + (free.width - orbit.width) / 2 : 0;
    orbit.wanted.zoom = presenting.value
      ? 1
      : Math.min(ZOOM_AMONG_PANELS, (free?.height ?? 0) / orbit.height + MIN_ZOOM);
    orbit.wanted.lift = free ? (orbit.height - free.height) / 2 - free.y : 0;
  }

  /** Previews what a click would place. An object is shown as a prop, and a puppet is returned as a figure. */
  private previewPlacing() {
    const placing = this.controller.placing();
    const model = placing?.what === "object" ? this.graph.props.modelOf(placing.kind) : undefined;
    if (this.preview?.model !== model) {
      this.preview?.discard();
      this.preview = model ? new Prop(model) : null;
      if (this.preview) this.graph.add(this.preview);
    }
    if (!placing) return null;
    this.preview?.state.setW(0.6);
    this.preview?.setDetail(true);
    this.preview?.moveTo(new Pose(placing.at, new Quaternion().setFromAxisAngle(UP, placing.facing)));
    const sort = placing.what === "puppet" && catalogue.value?.sorts.find(({ name }) => name === placing.kind);
    return sort ? restingFigure(sort, this.graph.rig, placing.at, placing.facing) : null;
  }
}
