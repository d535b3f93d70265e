// Banners over the world for lasting conditions: a what-if, refused or disagreeing files, a scenario, and death.
import { signal, useComputed } from "@preact/signals";
import { send } from "../net/connection";
import { Button } from "../widgets/Button";
import { clockTime } from "../widgets/words";
import { being, folderProblems, isReplay, openDialog, trial, whatIf } from "./state";
import { duration } from "./words";

export function Banners() {
  return (
    <>
      <WhatIf />
      <Problems />
      <Disagreements />
      <Trial />
      <Death />
    </>
  );
}

function WhatIf() {
  if (whatIf.value === null) return null;
  return (
    <aside class="banner what-if panel" aria-label="What-if">
      <p>
        <b>What-if</b> from {clockTime(whatIf.value)}. <span>The saved life is untouched.</span>
      </p>
      <button
        type="button"
        class="button"
        title="Make this the saved life, in place of what happened"
        onClick={() => send({ type: "EndWhatIf", keep: true })}
      >
        Keep
      </button>
      <button
        type="button"
        class="button"
        title="Go back to the saved life"
        onClick={() => send({ type: "EndWhatIf", keep: false })}
      >
        Discard
      </button>
    </aside>
  );
}

function Problems() {
  const problems = folderProblems.value?.problems ?? [];
  if (problems.length === 0) return null;
  return (
    <div class="banner problems panel" role="alert" aria-label="Refused files">
      <b>A file was refused, so this is the last good world.</b>
      <ul>
        {problems.map((problem) => (
          <li key={problem}>{problem}</li>
        ))}
      </ul>
    </div>
  );
}

const dismissed = signal("");

function Disagreements() {
  const notes = folderProblems.value?.disagreements ?? [];
  const dismiss = () => {
    dismissed.value = notes.join();
  };
  if (notes.length === 0 || notes.join() === dismissed.value) return null;
  return (
    <aside class="banner disagreements panel" aria-label="Disagreeing files">
      <div>
        <b>A layer and its cell map disagree, so the picture decides.</b>
        <ul>
          {notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      </div>
      <Button icon="close" label="Dismiss" onClick={dismiss} />
    </aside>
  );
}

function Trial() {
  if (!trial.value) return null;
  return (
    <aside class="banner trial panel" aria-label="Scenario">
      <p>
        <b>{trial.value.title}.</b> <span>{trial.value.description}</span>
      </p>
      <Button icon="close" label="End the scenario" onClick={() => send({ type: "StartTrial", name: null })} />
    </aside>
  );
}

function Death() {
  const deathNotice = useComputed(() => {
    const now = being.value;
    if (!now || now.alive) return null;
    const cause = now.died_of ? ` of ${now.died_of}` : "";
    return `${now.name} died${cause}, aged ${duration(now.age_s)}.`;
  }).value;
  if (!deathNotice) return null;
  return (
    <aside class="banner death panel" aria-label="Death">
      <p>{deathNotice}</p>
      {whatIf.value === null && !isReplay.value && (
        <button type="button" class="button primary" onClick={() => openDialog("lives")}>
          New being
        </button>
      )}
    </aside>
  );
}
