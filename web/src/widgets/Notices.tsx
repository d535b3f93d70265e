import { signal } from "@preact/signals";
import { connection, latest, on } from "../net/connection";
import type { Notice } from "../protocol.gen";
import { Button } from "./Button";
import { percent } from "./words";

const SHOWN_MS = { info: 4000, warning: 8000, error: 15000 };
const MAX_SHOWN = 3;
const KEEPING_UP = 0.9;

const notices = signal<Notice[]>([]);
const pace = latest("Pace");

export function notify(level: Notice["level"], text: string): void {
  const notice: Notice = { type: "Notice", level, text };
  notices.value = [...notices.value.filter((other) => other.text !== text), notice].slice(-MAX_SHOWN);
  setTimeout(() => dismiss(notice), SHOWN_MS[level]);
}

function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

on("Notice", ({ level, text }) => notify(level, text));

export function Notices() {
  const share = pace.value?.share ?? 1;
  return (
    <div class="notices" role="status" aria-label="Notices">
      {connection.value === "lost" && <p class="notice error">The server is not answering. Reconnecting…</p>}
      {connection.value === "open" && share < KEEPING_UP && (
        <p class="notice pace">Slowed to {percent(share)}: this machine cannot keep up</p>
      )}
      {notices.value.map((notice) => (
        <p key={notice.text} class={`notice ${notice.level}`}>
          {notice.text}
          <Button icon="close" label="Dismiss" onClick={() => dismiss(notice)} />
        </p>
      ))}
    </div>
  );
}
