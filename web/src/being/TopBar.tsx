import { togglePresenting } from "../present/Presentation";
import { Button } from "../widgets/Button";
import { WorldTitle } from "../widgets/WorldTitle";
import { talk, toggleInspecting } from "./actions";
import { layout } from "./layout";
import { inspecting } from "./panels/view";
import { isReplay, openDialog } from "./state";
import { LAYERS, shownLayers, toggleLayer } from "./world/layers";

export function TopBar() {
  return (
    <header class="top-bar panel">
      <WorldTitle of="being" />
      <fieldset class="segments layer-switches" aria-label="Layers">
        {LAYERS.map((layer, index) => (
          <button
            key={layer}
            type="button"
            title={`Show or hide (${index + 1})`}
            aria-pressed={shownLayers.value[layer]}
            onClick={() => toggleLayer(layer)}
          >
            {layer}
          </button>
        ))}
      </fieldset>
      <span class="spacer" />
      {!isReplay.value && (
        <>
          <Button icon="lives" label="Lives" showLabel onClick={() => openDialog("lives")} />
          <Button icon="talk" label="Talk" shortcut="T" showLabel onClick={talk} />
        </>
      )}
      {!layout.value.fitsInspector && (
        <Button
          icon="brain"
          label="Inspect"
          shortcut="I"
          showLabel
          pressed={inspecting.value}
          onClick={toggleInspecting}
        />
      )}
      <Button icon="present" label="Present" shortcut="P" showLabel onClick={togglePresenting} />
      <Button icon="help" label="Help" shortcut="?" onClick={() => openDialog("help")} />
    </header>
  );
}
