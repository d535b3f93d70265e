import { useState } from "preact/hooks";
import { Problem, useRequest } from "./request";

const MAX_NAME_LENGTH = 60;

interface Props {
  label: string;
  initial?: string;
  verb?: string;
  /** Names of other things. Saving under one of these replaces that, so the form asks first. */
  taken?: readonly string[];
  /** The form shows why, if this rejects. */
  onSave: (name: string) => Promise<unknown>;
}

export function NameForm({ label, initial = "", verb = "Save", taken = [], onSave }: Props) {
  const [typed, setTyped] = useState(initial);
  const [asked, setAsked] = useState<string | null>(null);
  const { isBusy, problem, run } = useRequest();
  const name = typed.trim();
  const save = () => {
    setAsked(null);
    run(() => onSave(name));
  };
  const submit = (event: Event) => {
    event.preventDefault();
    if (taken.some((each) => each.normalize() === name.normalize())) setAsked(name);
    else if (name && !isBusy) save();
  };
  return (
    <form class="name-form" onSubmit={submit}>
      <input
        type="text"
        aria-label={label}
        placeholder={label}
        maxLength={MAX_NAME_LENGTH}
        value={typed}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <button type="submit" class="button primary" disabled={!name || isBusy || asked === name}>
        {verb}
      </button>
      {asked === name && (
        <div class="question">
          <p role="alert">There is already one named {name}. Replace it? You can bring it back under Levels.</p>
          <button type="button" class="button plain" onClick={() => setAsked(null)}>
            Keep it
          </button>
          <button type="button" class="button danger" onClick={save}>
            Replace
          </button>
        </div>
      )}
      <Problem text={problem} />
    </form>
  );
}
