import { useEffect, useRef } from "preact/hooks";
import { type Camera, project } from "./camera";
import { PixelCanvas } from "./PixelCanvas";
import { picture } from "./picture";

/** Draws the world through the camera that `aim` returns, filling its parent. */
export function Viewport({ aim }: { aim: (pixelCanvas: PixelCanvas) => Camera }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const latestAim = useRef(aim);
  latestAim.current = aim;
  useEffect(() => {
    if (!canvas.current?.parentElement) return;
    const pixelCanvas = new PixelCanvas(canvas.current, canvas.current.parentElement);
    let drawn = { world: null as unknown, camera: "" };
    let request = 0;
    const draw = () => {
      request = requestAnimationFrame(draw);
      const wiped = pixelCanvas.fit();
      const world = picture.peek();
      const camera = latestAim.current(pixelCanvas);
      const wanted = { world, camera: JSON.stringify(camera) };
      if (world && (wiped || world !== drawn.world || wanted.camera !== drawn.camera))
        project(pixelCanvas, world.canvas, camera);
      drawn = wanted;
    };
    draw();
    return () => cancelAnimationFrame(request);
  }, []);
  return <canvas ref={canvas} class="crisp" />;
}
