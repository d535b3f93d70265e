// Reads gamepads that have the standard layout, whose buttons are named here as on an Xbox pad.
const BUTTONS = { B: 1, LB: 4, Start: 9 };
const DEAD_ZONE = 0.15;

export type PadButton = keyof typeof BUTTONS;

/** A stick's direction, and how far it is pushed: 0 at the edge of the dead zone, and 1 at the rim. */
export interface Tilt {
  right: number;
  ahead: number;
  amount: number;
}

// A page that is not served from this machine, or over TLS, may have no Gamepad API.
export const gamepads = (): Gamepad[] =>
  [...(navigator.getGamepads?.() ?? [])].filter((pad): pad is Gamepad => pad?.mapping === "standard");

/** Returns the left or the right stick that is pushed farthest, of all the pads. */
export function readStick(side: "left" | "right"): Tilt {
  const tilts = gamepads().map(({ axes }) => {
    const [right = 0, down = 0] = axes.slice(side === "left" ? 0 : 2);
    return tiltOf(right, -down);
  });
  return tilts.reduce((most, each) => (each.amount > most.amount ? each : most), tiltOf(0, 0));
}

export function tiltOf(right: number, ahead: number): Tilt {
  const length = Math.hypot(right, ahead);
  if (!(length > DEAD_ZONE)) return { right: 0, ahead: 0, amount: 0 };
  return { right: right / length, ahead: ahead / length, amount: Math.min((length - DEAD_ZONE) / (1 - DEAD_ZONE), 1) };
}

let held: PadButton[] = [];

/** Returns the buttons that have gone down since the last call. */
export function newPresses(): PadButton[] {
  const pads = gamepads();
  const before = held;
  held = (Object.keys(BUTTONS) as PadButton[]).filter((name) =>
    pads.some((pad) => pad.buttons[BUTTONS[name]]?.pressed),
  );
  return held.filter((name) => !before.includes(name));
}
