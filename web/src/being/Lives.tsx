import { useState } from "preact/hooks";
import { send } from "../net/connection";
import { Dialog } from "../widgets/Dialog";
import { EarlierLife } from "./EarlierLife";
import { alive, ancestors, name, openDialog, whatIf } from "./state";
import { duration } from "./words";

const MAX_NAME_LENGTH = 60;

const dateOf = (moment: string) => new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export function Lives() {
  const lives = ancestors.value?.lives ?? [];
  const [opened, open] = useState<number | null>(null);
  const chosen = opened === null ? undefined : lives[opened - 1];
  if (opened && chosen) return <EarlierLife life={chosen} number={opened} onClose={() => open(null)} />;
  return (
    <Dialog title="Lives" narrow onClose={() => openDialog(null)}>
      <h3>A new being</h3>
      {whatIf.value === null ? <NewBeing /> : <p class="empty">Keep or discard the what-if first.</p>}
      <h3>Earlier lives</h3>
      {lives.length === 0 && <p class="empty">{name.value} is the first to live here.</p>}
      {lives.length > 0 && <p class="empty">Choose one to see its plots, log and conversation.</p>}
      <ol class="lives" aria-label="Earlier lives">
        {lives.toReversed().map((life, index) => (
          <li key={index}>
            <button type="button" class="card" onClick={() => open(lives.length - index)}>
              <p>
                <b>{life.name}</b> {life.fate}, aged {duration(life.age_s)}.
              </p>
              <span>
                {dateOf(life.born)} to {dateOf(life.ended)}
              </span>
            </button>
          </li>
        ))}
      </ol>
    </Dialog>
  );
}

function NewBeing() {
  const [typed, setTyped] = useState("");
  const [agreed, setAgreed] = useState(false);
  const ready = agreed || !alive.value;
  const submit = (event: Event) => {
    event.preventDefault();
    if (!ready) return;
    send({ type: "NewBeing", name: typed.trim() || null });
    openDialog(null);
  };
  return (
    <form onSubmit={submit}>
      <div class="name-form">
        <input
          type="text"
          aria-label="Name of the new being"
          placeholder="Its name, or leave it to chance"
          maxLength={MAX_NAME_LENGTH}
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
        <button type="submit" class="button primary" disabled={!ready}>
          Begin
        </button>
      </div>
      {alive.value ? (
        <label class="tick">
          <input type="checkbox" checked={agreed} onChange={() => setAgreed(!agreed)} />
          <span>{name.value} is alive. End that life for good, and keep its record.</span>
        </label>
      ) : (
        <p class="empty">The record of {name.value} is kept.</p>
      )}
    </form>
  );
}
