import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Camera } from "../protocol.gen";
import type { Triple } from "../scene/poses";
import { bindCrosshair } from "./crosshair";
import { bindPointer } from "./pointer";
import { View } from "./View";

/** The 3D view. It is null until the stage is mounted, and where there is no WebGL. */
export let view: View | null = null;

export function Stage() {
  const canvas = useRef<HTMLCanvasElement>(null);
  const tags = useRef<HTMLDivElement>(null);
  const crosshair = useRef<HTMLDivElement>(null);
  const [failed, setFailed] = useState(false);
  useLayoutEffect(() => {
    if (!canvas.current || !tags.current || !crosshair.current) return;
    try {
      view = new View(canvas.current, tags.current);
    } catch {
      return setFailed(true);
    }
    crosshair.current.hidden = true;
    bindPointer(canvas.current, view);
    bindCrosshair(canvas.current, crosshair.current, view);
    publish(view);
  }, []);
  return (
    <div class="stage">
      <canvas
        ref={canvas}
        tabIndex={0}
        aria-label="The scene. Arrow keys move a crosshair, and Enter uses the chosen tool there."
      />
      <div ref={tags} class="name-tags" aria-hidden="true" />
      <div ref={crosshair} class="crosshair" />
      {failed && <p class="no-webgl">This browser has WebGL 2 turned off, so the scene cannot be drawn.</p>}
    </div>
  );
}

/** A canvas is opaque to scripts that drive the page, so `window.sandbox` tells them what is drawn where. */
function publish(shown: View): void {
  const sandbox = {
    locate: (name: string, region?: string) => shown.graph.locate(name, region)?.toArray() ?? null,
    pixelOf: (point: Triple) => shown.orbit.pixelOf(point),
    isSettled: () => shown.isSettled,
    time: () => shown.frame?.time ?? 0,
    aim: (camera: Camera) => shown.aim(camera),
  };
  Object.assign(window, { sandbox });
}
