// A chat with one character, for either world. It fills the height of its parent.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { connection, send } from "../net/connection";
import type { ChatLine } from "../protocol.gen";
import { paused } from "../timeline/time";
import { conversations, terms } from "./conversations";

const QUESTIONS = ["How are you?", "What happened?"];

export function Chat({ who }: { who: string }) {
  if (!terms.value) return <p class="empty">Connecting…</p>;
  const { model, requests, longest_message } = terms.value;
  const lines = conversations.value.get(who) ?? [];
  const isAnswering = lines.at(-1)?.is_finished === false;
  const canSpeak = connection.value === "open" && !isAnswering;
  const say = (text: string) => canSpeak && send({ type: "Say", who, text });
  return (
    <section key={who} class="chat" aria-label={`Chat with ${who}`}>
      <p class="chat-voice">
        <b>{model ? `Voice: ${model}.` : "Rule-based voice."}</b>{" "}
        {model ? "It can be wrong, and each token costs the brain." : "It reads the body, and uses no language model."}
      </p>
      <Log who={who} lines={lines} isAnswering={isAnswering} />
      {paused.value && <p class="chat-voice">The world is paused, so requests wait until you play.</p>}
      <fieldset class="chat-offers" aria-label="Things to say">
        {[...QUESTIONS, ...requests].map((text) => (
          // A disabled button would lose the keyboard's focus.
          <button key={text} type="button" aria-disabled={!canSpeak} onClick={() => say(text)}>
            {text}
          </button>
        ))}
      </fieldset>
      <Composer who={who} lines={lines} longest={longest_message} isAnswering={isAnswering} canSpeak={canSpeak} />
    </section>
  );
}

interface Talk {
  who: string;
  lines: readonly ChatLine[];
  isAnswering: boolean;
}

function Log({ who, lines, isAnswering }: Talk) {
  const log = useRef<HTMLDivElement>(null);
  // The log scrolls from the bottom, so it follows the last line until the reader scrolls. Sending resets it.
  useLayoutEffect(() => {
    log.current?.scrollTo(0, 0);
  }, [lastSaidIn(lines)?.number]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes focus
    <div ref={log} class="chat-log" role="log" aria-label="Conversation" aria-busy={isAnswering} tabIndex={0}>
      <div>
        {lines.length === 0 && <p class="empty">Put a question or a request to {who}.</p>}
        {lines.map((line) => (
          <Line key={line.number} who={who} line={line} />
        ))}
      </div>
    </div>
  );
}

export function Line({ who, line }: { who: string; line: ChatLine }) {
  return (
    <div class={`chat-line from-${line.speaker}`}>
      {line.speaker !== "note" && <small>{byline(who, line)}</small>}
      {(line.text || !line.is_finished) && <p dir="auto">{line.text || "Thinking…"}</p>}
    </div>
  );
}

function lastSaidIn(lines: readonly ChatLine[]): ChatLine | undefined {
  return lines.filter(({ speaker }) => speaker === "player").at(-1);
}

function byline(who: string, { speaker, model, tokens, is_estimate }: ChatLine): string {
  if (speaker === "player") return "You";
  if (speaker === "rules") return `${who} · rule-based`;
  const cost = tokens ? ` · ${is_estimate ? "about " : ""}${tokens} ${tokens === 1 ? "token" : "tokens"}` : "";
  return `${who} · ${model}${cost}`;
}

function Composer({ who, lines, longest, isAnswering, canSpeak }: Talk & { longest: number; canSpeak: boolean }) {
  const [typed, setTyped] = useState("");
  const input = useRef<HTMLInputElement>(null);
  const sent = useRef<string | null>(null);
  const lastSaid = lastSaidIn(lines);
  // The words stay in the box until the server has taken them, so a refusal loses nothing.
  useLayoutEffect(() => {
    const taken = sent.current;
    sent.current = null;
    if (taken !== null) setTyped((now) => (now.startsWith(taken) ? now.slice(taken.length) : now));
  }, [lastSaid?.number]);

  const submit = (event: Event) => {
    event.preventDefault();
    input.current?.focus();
    if (!canSpeak || !typed.trim()) return;
    sent.current = typed;
    send({ type: "Say", who, text: typed });
  };
  const hush = () => {
    send({ type: "Hush", who });
    input.current?.focus();
  };
  const handleKey = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    if (event.key === "ArrowUp" && !typed && lastSaid) {
      event.preventDefault();
      setTyped(lastSaid.text);
    } else if (event.key === "Escape") {
      if (isAnswering) hush();
      else input.current?.blur();
    }
  };
  return (
    <form class="chat-form" onSubmit={submit}>
      <input
        ref={input}
        type="text"
        aria-label={`Message to ${who}`}
        placeholder="Say something"
        autocomplete="off"
        maxLength={longest}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onKeyDown={handleKey}
      />
      {typed.length > 0.8 * longest && <span class="figure">{longest - typed.length} left</span>}
      {isAnswering ? (
        <button key="stop" type="button" class="button" title="Esc" onClick={hush}>
          Stop the reply
        </button>
      ) : (
        <button key="send" type="submit" class="button primary" disabled={!canSpeak || !typed.trim()}>
          Send
        </button>
      )}
    </form>
  );
}
