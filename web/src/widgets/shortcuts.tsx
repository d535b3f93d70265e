export interface Shortcut {
  /** As `KeyboardEvent.key` gives it, but with capital letters, "Space", "Esc" and a leading "Ctrl+" or "Ctrl+Shift+". */
  key: string;
  /** Empty for a second key of the same action, which is not listed. */
  does: string;
  act: () => void;
  repeats?: boolean;
}

const KEY_NAMES: Record<string, string> = { " ": "Space", Escape: "Esc" };

/** Whether the keys belong to this element while it has the focus, as they do to a text field. */
export const takesKeys = (element: Element | null): boolean =>
  Boolean(element?.closest("dialog, select, textarea, input:not([type=range], [type=checkbox])"));

/** Listens for shortcuts, and returns a function that stops. Keys that the focused control needs are left to it. */
export function listenFor(shortcuts: readonly Shortcut[]): () => void {
  // A button that was clicked keeps the focus, but whoever then presses Space means the shortcut.
  let focusedByPointer = false;
  const notePointer = () => {
    focusedByPointer = true;
  };
  const listener = (event: KeyboardEvent) => {
    if (event.key === "Tab") focusedByPointer = false;
    const target = event.target instanceof Element ? event.target : document.body;
    // A dialog loses the focus when its focused button goes, and must still close on Esc.
    if (event.altKey || takesKeys(document.querySelector("dialog[open]") ?? target)) return;
    if (event.key === " " && !focusedByPointer && target.closest("button, summary, [type=checkbox]")) return;
    const name = KEY_NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
    const modifiers = event.ctrlKey || event.metaKey ? `Ctrl+${event.shiftKey ? "Shift+" : ""}` : "";
    const shortcut = shortcuts.find(({ key }) => key === modifiers + name);
    if (!shortcut) return;
    event.preventDefault();
    if (shortcut.repeats || !event.repeat) shortcut.act();
  };
  addEventListener("pointerdown", notePointer);
  addEventListener("keydown", listener);
  return () => {
    removeEventListener("pointerdown", notePointer);
    removeEventListener("keydown", listener);
  };
}

export function KeyList({ title, keys }: { title: string; keys: readonly Pick<Shortcut, "key" | "does">[] }) {
  return (
    <>
      <h3>{title}</h3>
      <dl class="keys">
        {keys
          .filter(({ does }) => does)
          .map(({ key, does }) => (
            <div key={key}>
              <dt>
                <kbd>{key}</kbd>
              </dt>
              <dd>{does}</dd>
            </div>
          ))}
      </dl>
    </>
  );
}
