// Steers a puppet by the keys or a gamepad, relative to the camera.
import { effect, type Signal, signal } from "@preact/signals";
import { watched } from "../inspect/watch";
import { connection, on, send } from "../net/connection";
import type { Steer } from "../protocol.gen";
import { notify } from "../widgets/Notices";
import { takesKeys } from "../widgets/shortcuts";
import { gamepads, newPresses, readStick, type Tilt, tiltOf } from "./gamepad";
import { view } from "./Stage";
import { frame, scene, steered } from "./state";

const WALK_SPEED = 1.3; // metres a second
const RUN_SPEED = 4;
const SIDESTEP_SPEED = 1; // and backward
const WALK_TILT = 0.65; // of a gamepad's stick
const RUN_TILT = 0.95; // a worn stick does not reach its rim
const ORBIT_PIXELS_PER_S = 400;
const CHASE_M = 5;
const POLL_MS = 16;
const SEND_EVERY_MS = 50;
const RENEW_EVERY_MS = 400; // the server brings a stick to rest if it hears nothing of it

export const crouching = signal(false);
/** Whether the puppet faces the way that the camera looks, and so steps sideways and backward. */
export const strafing = signal(false);
export const hasGamepad = signal(false);

// By `KeyboardEvent.code`, so that the keys lie together on any layout, and Shift does not change them.
const MOVE_KEYS = ["KeyW", "KeyA", "KeyS", "KeyD"];
const TOGGLE_KEYS: Record<string, Signal<boolean>> = { KeyQ: crouching, KeyE: strafing };

export const STEERING_KEYS = [
  { key: "W A S D", does: "Walk, or with Shift run" },
  { key: "Q", does: "Crouch, or stand" },
  { key: "E", does: "Strafe, or face the way it goes" },
];

const heldKeys = new Set<string>();
let isShiftHeld = false;
let hasFocus = true;
let sent = { text: "", at: -Infinity };

export function takeControl(who: string): void {
  if (scene.value?.has_physics === false) return void notify("info", "This scenario has no physics to steer in.");
  crouching.value = strafing.value = false;
  steered.value = who;
  if (view) view.orbit.wanted.distance = Math.min(view.orbit.wanted.distance, CHASE_M);
  sendStick(0);
}

export function letGo(): void {
  if (steered.value === null) return;
  steered.value = null;
  heldKeys.clear();
  sent.text = "";
  send({ type: "Steer", who: null });
}

/** Lets go, or takes control of the inspected puppet, or else of the one nearest the middle of the view. */
export function toggleSteering(): void {
  if (steered.value !== null) return void letGo();
  const away = (name: string) => view?.graph.locate(name)?.distanceTo(view.orbit.wanted.centre) ?? Number.MAX_VALUE;
  const names = frame.value?.puppets.map(({ name }) => name) ?? [];
  const who = watched.value ?? names.toSorted((a, b) => away(a) - away(b))[0];
  if (who === undefined) notify("info", "Place a puppet first.");
  else takeControl(who);
}

export function toggle(choice: Signal<boolean>): void {
  choice.value = !choice.value;
}

/** Listens to the keys and the gamepads, and returns a function that stops. */
export function listenForSteering(): () => void {
  const stopping = new AbortController();
  // Capturing, so that the scene's own W A S D do not slide the camera as well.
  const options = { signal: stopping.signal, capture: true };
  const noteFocus = (event: Event) => {
    if (event.target === window) hasFocus = event.type === "focus";
    if (isAttending()) return;
    heldKeys.clear();
    sendStick(0); // now, since a hidden tab's timers are slowed
  };
  const noteGamepads = () => {
    hasGamepad.value = gamepads().length > 0;
  };
  hasFocus = document.hasFocus();
  noteGamepads();
  for (const type of ["keydown", "keyup"] as const) addEventListener(type, noteKey, options);
  for (const type of ["focus", "blur", "visibilitychange"]) addEventListener(type, noteFocus, options);
  for (const type of ["gamepadconnected", "gamepaddisconnected"]) addEventListener(type, noteGamepads, options);
  const stopPolling = effect(() => {
    if (steered.value === null && !hasGamepad.value) return;
    const timer = setInterval(poll, POLL_MS);
    return () => clearInterval(timer);
  });
  return () => {
    stopping.abort();
    stopPolling();
    letGo();
  };
}

/** Whether the player's hands are on the puppet, and not in another window, a dialog or a field. */
const isAttending = () => hasFocus && !document.hidden && !takesKeys(document.activeElement);

function noteKey(event: KeyboardEvent): void {
  hasFocus = true;
  isShiftHeld = event.shiftKey;
  if (event.type === "keyup") return void heldKeys.delete(event.code);
  // macOS reports no key's release while Command is down.
  if (event.ctrlKey || event.metaKey || event.altKey) return void heldKeys.clear();
  const choice = TOGGLE_KEYS[event.code];
  if (steered.value === null || !isAttending() || !(choice || MOVE_KEYS.includes(event.code))) return;
  event.preventDefault();
  event.stopPropagation();
  if (!choice) heldKeys.add(event.code);
  else if (!event.repeat) toggle(choice);
  sendStick(SEND_EVERY_MS);
}

let polledAt = 0;

function poll(): void {
  const seconds = Math.min((performance.now() - polledAt) / 1000, 0.1);
  polledAt = performance.now();
  const presses = newPresses();
  if (isAttending()) {
    if (presses.includes("Start")) toggleSteering();
    if (presses.includes("B")) toggle(crouching);
    if (presses.includes("LB")) toggle(strafing);
    const { right, ahead, amount } = readStick("right");
    if (amount && steered.value !== null) {
      const pixels = amount * ORBIT_PIXELS_PER_S * seconds;
      view?.orbit.turn(right * pixels, -ahead * pixels * 0.6);
      view?.invalidate();
    }
  }
  sendStick(SEND_EVERY_MS);
}

/** Sends the stick if it has changed and `gapMs` has passed, or if it is pushed and is due to be renewed. */
function sendStick(gapMs: number): void {
  if (steered.value === null || connection.value !== "open") return;
  const command = stickFor(steered.value);
  const text = JSON.stringify(command);
  const waitMs = text !== sent.text ? gapMs : command.velocity?.some(Boolean) ? RENEW_EVERY_MS : Infinity;
  if (performance.now() - sent.at < waitMs) return;
  sent = { text, at: performance.now() };
  send(command);
}

function stickFor(who: string): Steer {
  const azimuth = view?.orbit.wanted.azimuth ?? 0;
  const [cos, sin] = [Math.cos(azimuth), Math.sin(azimuth)];
  const { right, ahead, amount } = isAttending() ? readTilt() : tiltOf(0, 0);
  let speed = speedAt(amount);
  if (crouching.value) speed = Math.min(speed, WALK_SPEED);
  if (strafing.value) speed = Math.min(speed, SIDESTEP_SPEED / (ahead < 0 ? 1 : Math.abs(right)));
  return {
    type: "Steer",
    who,
    velocity: [rounded(speed * (ahead * cos + right * sin)), rounded(speed * (ahead * sin - right * cos))],
    facing: strafing.value ? rounded(Math.atan2(sin, cos)) : null,
    crouch: Number(crouching.value),
  };
}

function readTilt(): Tilt {
  const along = (more: string, less: string) => Number(heldKeys.has(more)) - Number(heldKeys.has(less));
  const keys = tiltOf(along("KeyD", "KeyA"), along("KeyW", "KeyS"));
  return keys.amount ? { ...keys, amount: isShiftHeld ? RUN_TILT : WALK_TILT } : readStick("left");
}

/** Most of a stick's travel is for walking, where fine control matters. */
function speedAt(tilt: number): number {
  if (tilt <= WALK_TILT) return (WALK_SPEED * tilt) / WALK_TILT;
  return WALK_SPEED + (RUN_SPEED - WALK_SPEED) * Math.min((tilt - WALK_TILT) / (RUN_TILT - WALK_TILT), 1);
}

const rounded = (value: number) => Math.round(value * 100) / 100;

// A `Scene` with the same serial is a change of colour, or the greeting of a new socket, which holds no stick yet.
let serial: number | null = null;
on("Scene", (news) => {
  if (news.serial !== serial) letGo();
  serial = news.serial;
  sent.text = "";
});

on("Frame", ({ puppets }) => {
  if (!puppets.some(({ name }) => name === steered.value)) letGo();
});
