import { useState } from "preact/hooks";

const MAX_NAME_LENGTH = 60;

interface Props {
  label: string;
  /** Names in use. For one of these, the button says that saving replaces it. */
  taken: readonly string[];
  onSave: (name: string) => void;
}

export function NameForm({ label, taken, onSave }: Props) {
  const [typed, setTyped] = useState("");
  const name = typed.trim();
  const submit = (event: Event) => {
    event.preventDefault();
    if (name) onSave(name);
  };
  return (
    <form class="name-form" onSubmit={submit}>
      <input
        type="text"
        aria-label={label}
        placeholder={label}
        maxLength={MAX_NAME_LENGTH}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <button type="submit" class="button primary" disabled={!name}>
        {taken.includes(name) ? "Replace" : "Save"}
      </button>
    </form>
  );
}
