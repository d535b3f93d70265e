import { request, send } from "../net/connection";
import { Dialog } from "../widgets/Dialog";
import { NameForm } from "../widgets/NameForm";
import { view } from "./Stage";
import { catalogue, inScenario, leaving, openDialog, scene } from "./state";

const close = () => openDialog(null);

export function SaveLevel() {
  return (
    <Dialog title="Save the level" onClose={close} narrow>
      <p class="empty">
        Keeps every puppet with its wounds, every loose limb, object, pin and rope, the camera, and whether the world is
        paused. Everything starts at rest, and fuses start again.
      </p>
      <SaveForm onSaved={close} />
    </Dialog>
  );
}

export function Unsaved() {
  const leave = () => {
    send(leaving.value);
    close();
  };
  const next = leaving.value.type === "Restart" ? "start again" : "leave";
  return (
    <Dialog title="Unsaved changes" onClose={close} narrow>
      <p>
        {scene.value?.name} has changes that are not saved. Save them before you {next}?
      </p>
      <div class="question">
        <button type="button" class="button plain" onClick={close}>
          Cancel
        </button>
        <button type="button" class="button danger" onClick={leave}>
          Discard and {next}
        </button>
      </div>
      <SaveForm onSaved={leave} />
    </Dialog>
  );
}

function SaveForm({ onSaved }: { onSaved: () => void }) {
  const levels = catalogue.value?.levels ?? [];
  const current = inScenario.value ? undefined : levels.find(({ name }) => name === scene.value?.name);
  const own = current?.origin === "shipped" ? undefined : current?.name;
  const save = (name: string) => request({ type: "SaveLevel", name, camera: view?.orbit.save() ?? null }).then(onSaved);
  const taken = levels.map(({ name }) => name).filter((name) => name !== own);
  return <NameForm label="Name of the level" initial={own} taken={taken} onSave={save} />;
}
