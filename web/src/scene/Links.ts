// Draws ropes, pins and mouse joints as chains of cylinders.
import { Color, CylinderGeometry, InstancedMesh, Matrix4, MeshLambertMaterial, Quaternion, Vector3 } from "three";
import type { LinkState } from "../protocol.gen";

const MAX_RODS = 1024;
const RODS_PER_ROPE = 14;
const ALONG = new Vector3(0, 1, 0);
const COLOURS = { rope: new Color("#8a6238"), pin: new Color("#e23b3b"), hand: new Color("#ffffff") };
const STEEL = new Color("#c8ccd2");
const PIN_HEAD = new Vector3(0.05, -0.05, 0.2);

/** The points that a link is drawn through. A slack rope hangs as a parabola of about its length. */
export function pathOf({ kind, start, end, length }: LinkState, groundHeight: number): Vector3[] {
  const [from, to] = [new Vector3(...start), new Vector3(...end)];
  if (kind === "hand") return [from, to];
  if (kind === "pin") return [to, to.clone().add(PIN_HEAD)];
  const span = from.distanceTo(to);
  const slack = Math.max(length - span, 0);
  const sag = Math.sqrt((3 * span * slack) / 8 + (slack * slack) / 4);
  return Array.from({ length: RODS_PER_ROPE + 1 }, (_, index) => {
    const share = index / RODS_PER_ROPE;
    const point = from.clone().lerp(to, share);
    return point.setZ(Math.max(point.z - 4 * sag * share * (1 - share), groundHeight + 0.02));
  });
}

export class Links extends InstancedMesh {
  constructor() {
    super(new CylinderGeometry(0.5, 0.5, 1, 8), new MeshLambertMaterial(), MAX_RODS);
    this.setColorAt(0, STEEL);
    Object.assign(this, { castShadow: true, frustumCulled: false, count: 0 });
  }

  show(links: LinkState[], groundHeight: number): void {
    this.count = 0;
    for (const link of links) {
      const path = pathOf(link, groundHeight);
      const colour = COLOURS[link.kind];
      const width = link.kind === "rope" ? 0.028 : 0.012;
      path.reduce((from, to) => {
        this.rod(from, to, width, link.kind === "pin" ? STEEL : colour);
        if (link.kind === "pin") this.rod(from.clone().lerp(to, 0.7), to, 0.075, colour);
        return to;
      });
    }
    this.visible = this.count > 0;
    this.instanceMatrix.needsUpdate = true;
    if (this.instanceColor) this.instanceColor.needsUpdate = true;
  }

  private rod(from: Vector3, to: Vector3, width: number, colour: Color): void {
    if (this.count === MAX_RODS) return;
    const along = to.clone().sub(from);
    const scale = new Vector3(width, along.length() + width / 3, width);
    const rotation = new Quaternion().setFromUnitVectors(ALONG, along.normalize());
    this.setColorAt(this.count, colour);
    this.setMatrixAt(this.count++, new Matrix4().compose(from.clone().lerp(to, 0.5), rotation, scale));
  }
}
