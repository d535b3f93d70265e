// The WebSocket to the server. It reconnects by itself, and the server then sends its greeting again.
import { type ReadonlySignal, signal } from "@preact/signals";
import type { Command, Done, Message } from "../protocol.gen";

type MessageOf<Type> = Extract<Message, { type: Type }>;

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 2000;
const STREAM_EVERY_MS = 40;

export const connection = signal<"opening" | "compiling" | "open" | "lost">("opening");

const listeners = new Map<string, ((message: never) => void)[]>();
let socket: WebSocket | null = null;
let waiting: Command | null = null;
let awaited: { left: number; resolve: (done: Done) => void; reject: (error: Error) => void } | null = null;

export function connect(retryMs = FIRST_RETRY_MS): void {
  const address = new URL("ws", location.href);
  address.protocol = location.protocol === "https:" ? "wss:" : "ws:";
  socket = new WebSocket(address);
  socket.onmessage = ({ data }) => {
    const message: Message = JSON.parse(data);
    connection.value = message.type === "Compiling" ? "compiling" : "open";
    for (const listener of listeners.get(message.type) ?? []) listener(message as never);
  };
  socket.onclose = () => {
    const delay = connection.value === "open" ? FIRST_RETRY_MS : retryMs;
    connection.value = "lost";
    fail("The server stopped answering before it confirmed this. Try again when it is back.");
    setTimeout(() => connect(Math.min(delay * 2, MAX_RETRY_MS)), delay);
  };
}

/** Sends a command. It is dropped while the connection is down, since the world will have moved on. */
export function send(command: Command): void {
  sendWaiting();
  if (socket?.readyState === WebSocket.OPEN && connection.peek() !== "compiling") socket.send(JSON.stringify(command));
}

/** Sends commands that the server confirms with `Done`. It rejects with the reason if one fails or is not confirmed. */
export function request(...commands: Command[]): Promise<Done> {
  if (connection.peek() !== "open")
    return Promise.reject(new Error("The server is not answering, so this was not done. Try again when it is back."));
  if (awaited) return Promise.reject(new Error("The last request is still under way."));
  commands.forEach(send);
  return new Promise((resolve, reject) => {
    awaited = { left: commands.length, resolve, reject };
  });
}

function fail(reason: string): void {
  awaited?.reject(new Error(reason));
  awaited = null;
}

on("Done", (done) => {
  if (!awaited || --awaited.left > 0) return;
  awaited.resolve(done);
  awaited = null;
});
on("Notice", ({ level, text }) => level !== "info" && fail(text));

/** Sends only the last command of each burst, for drags and sliders that would exceed the rate limit. */
export function sendThrottled(command: Command): void {
  if (waiting && waiting.type !== command.type) sendWaiting();
  if (!waiting) setTimeout(sendWaiting, STREAM_EVERY_MS);
  waiting = command;
}

function sendWaiting(): void {
  const command = waiting;
  waiting = null;
  if (command) send(command);
}

export function on<Type extends Message["type"]>(type: Type, listener: (message: MessageOf<Type>) => void): void {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

/** Returns a signal of the last message of a type. `everyMs` throttles it, to limit redraws. */
export function latest<Type extends Message["type"]>(type: Type, everyMs = 0): ReadonlySignal<MessageOf<Type> | null> {
  const shown = signal<MessageOf<Type> | null>(null);
  let newest: MessageOf<Type> | null = null;
  let due = false;
  const show = () => {
    due = false;
    shown.value = newest;
  };
  on(type, (message) => {
    newest = message;
    if (everyMs === 0) show();
    else if (!due) {
      due = true;
      // A hidden tab gets no animation frames, so it draws nothing.
      setTimeout(() => requestAnimationFrame(show), everyMs);
    }
  });
  return shown;
}
