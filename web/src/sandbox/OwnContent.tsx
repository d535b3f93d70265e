// Renames, deletes and restores the user's levels and sorts.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { request } from "../net/connection";
import type { ContentEntry, TrashEntry } from "../protocol.gen";
import { Button } from "../widgets/Button";
import { NameForm } from "../widgets/NameForm";
import { Problem, useRequest } from "../widgets/request";
import { catalogue } from "./state";

const KIND_WORDS = { level: "Level", puppet: "Sort" };
const REASON_WORDS = { deleted: "deleted", replaced: "saved over", unsaved: "left unsaved" };

const focusInput = (element: HTMLElement | null) => element?.querySelector("input")?.focus();

interface Props {
  kind: TrashEntry["kind"];
  entry: ContentEntry;
  children: ComponentChildren;
}

/** A card, with the buttons that its origin allows. */
export function Managed({ kind, entry: { name, origin }, children }: Props) {
  const [isRenaming, setRenaming] = useState(false);
  const { problem, run } = useRequest();
  const remove = () => run(() => request({ type: "DeleteContent", kind, name }));
  const rename = async (to: string) => {
    if (to !== name) await request({ type: "RenameContent", kind, name, to });
    setRenaming(false);
  };
  return (
    <div class="managed">
      {children}
      {origin === "own" && (
        <>
          <Button
            icon="rename"
            label={`Rename ${name}`}
            pressed={isRenaming}
            onClick={() => setRenaming(!isRenaming)}
          />
          <Button icon="delete" label={`Delete ${name}`} onClick={remove} />
        </>
      )}
      {origin === "changed" && <Button icon="restart" label={`Restore the shipped ${name}`} onClick={remove} />}
      {isRenaming && (
        <div class="renaming" ref={focusInput}>
          <NameForm label="New name" initial={name} verb="Rename" onSave={rename} />
        </div>
      )}
      <Problem text={problem} />
    </div>
  );
}

export function OwnSorts() {
  const sorts = catalogue.value?.sorts.filter(({ origin }) => origin !== "shipped") ?? [];
  if (sorts.length === 0) return null;
  return (
    <section aria-label="Your sorts">
      <h3>Your sorts of puppet</h3>
      {sorts.map((sort) => (
        <Managed key={sort.name} kind="puppet" entry={sort}>
          <p class="card">
            <b>{sort.name}</b> <span>{sort.description}</span>
          </p>
        </Managed>
      ))}
    </section>
  );
}

export function Trash() {
  const trash = catalogue.value?.trash ?? [];
  if (trash.length === 0) return null;
  return (
    <section aria-label="Trash">
      <h3>Trash</h3>
      {trash.map((entry) => (
        <Trashed key={entry.number} {...entry} />
      ))}
    </section>
  );
}

function Trashed({ number, kind, name, reason, time }: TrashEntry) {
  const { problem, run } = useRequest();
  const when = new Date(time * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return (
    <div class="managed">
      <p class="card">
        <b>{name}</b> <span>{`${KIND_WORDS[kind]}, ${REASON_WORDS[reason]} ${when}`}</span>
      </p>
      <Button
        icon="undo"
        label={`Restore ${name}`}
        onClick={() => run(() => request({ type: "RestoreContent", number }))}
      />
      <Problem text={problem} />
    </div>
  );
}
