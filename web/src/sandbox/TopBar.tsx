import { watched } from "../inspect/watch";
import { togglePresenting } from "../present/Presentation";
import { Button } from "../widgets/Button";
import { Icon } from "../widgets/Icon";
import { WorldTitle } from "../widgets/WorldTitle";
import { inWords } from "../widgets/words";
import { inspectNext, redo, restart, toggleBlood, undo } from "./actions";
import { savePerformance, saveRecording } from "./recording";
import { inScenario, isUnsaved, openDialog, redoable, scene, showBlood, undoable } from "./state";

export function TopBar() {
  const name = scene.value?.name ?? "Loading…";
  const title = inScenario.value ? inWords(name) : name;
  return (
    <header class="top-bar panel">
      <WorldTitle of="sandbox" />
      <button
        type="button"
        class="button level"
        aria-label={`Levels and scenarios. Now: ${title}`}
        title="Levels and scenarios (L)"
        onClick={() => openDialog("levels")}
      >
        <Icon name="levels" />
        <span>{title}</span>
      </button>
      <Button icon="restart" label="Start again" onClick={restart} />
      <Button
        icon="save"
        label="Save the level"
        class={isUnsaved.value ? "unsaved" : ""}
        shortcut="Ctrl+S"
        disabled={inScenario.value}
        onClick={() => openDialog("save")}
      />
      <Button
        icon="undo"
        label={undoable.value ? `Undo: ${undoable.value}` : "Undo"}
        shortcut="Ctrl+Z"
        disabled={!undoable.value}
        onClick={undo}
      />
      <Button
        icon="redo"
        label={redoable.value ? `Redo: ${redoable.value}` : "Redo"}
        shortcut="Ctrl+Y"
        disabled={!redoable.value}
        onClick={redo}
      />
      <Button icon="download" label="Download a recording of this run" onClick={saveRecording} />
      <Button icon="motion" label="Download the last 40 s as glTF" onClick={savePerformance} />
      <span class="spacer" />
      <Button
        icon="brain"
        label="Inspect"
        shortcut="]"
        showLabel
        pressed={watched.value !== null}
        onClick={() => inspectNext(1)}
      />
      <Button icon="blood" label="Blood" shortcut="B" showLabel pressed={showBlood.value} onClick={toggleBlood} />
      <Button icon="present" label="Present" shortcut="P" showLabel onClick={togglePresenting} />
      <Button icon="help" label="Help" shortcut="?" onClick={() => openDialog("help")} />
    </header>
  );
}
