import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { send } from "../net/connection";
import type { Entry, ScenarioEntry } from "../protocol.gen";
import { Choice } from "../widgets/Choice";
import { Dialog } from "../widgets/Dialog";
import { NameForm } from "../widgets/NameForm";
import { Slider } from "../widgets/Slider";
import { inWords, withUnit } from "../widgets/words";
import { launch } from "./actions";
import { view } from "./Stage";
import { catalogue, inScenario, openDialog, scene } from "./state";

const close = () => openDialog(null);

export function Levels() {
  const { levels = [], scenarios = [] } = catalogue.value ?? {};
  const [opened, setOpened] = useState<string | null>(null);
  const load = (name: string) => {
    send({ type: "LoadLevel", name });
    close();
  };
  return (
    <Dialog title="Levels and scenarios" onClose={close}>
      <div class="columns lopsided">
        <section aria-label="Levels">
          <h3>Levels, to build in</h3>
          {levels.map((level) => (
            <button
              key={level.name}
              type="button"
              class="card"
              aria-current={!inScenario.value && level.name === scene.value?.name}
              onClick={() => load(level.name)}
            >
              <Label {...level} />
            </button>
          ))}
        </section>
        <section class="cards" aria-label="Scenarios">
          <h3>Scenarios, to watch and question</h3>
          {scenarios.map((scenario) => (
            <Fragment key={scenario.name}>
              <button
                type="button"
                class="card"
                aria-expanded={opened === scenario.name}
                onClick={() => setOpened(opened === scenario.name ? null : scenario.name)}
              >
                <Label {...scenario} name={inWords(scenario.name)} />
              </button>
              {opened === scenario.name && <Settings scenario={scenario} />}
            </Fragment>
          ))}
        </section>
      </div>
    </Dialog>
  );
}

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

function Label({ name, description }: Entry) {
  return (
    <>
      <b>{name}</b> <span>{description}</span>
    </>
  );
}

function Settings({ scenario }: { scenario: ScenarioEntry }) {
  const [settings, setSettings] = useState<Record<string, number | string>>({});
  const start = () => {
    launch({ type: "Launch", scenario: scenario.name, settings });
    close();
  };
  return (
    <div class="settings" ref={reveal}>
      {scenario.settings.map(({ name, options, low, high, may_be_never: mayBeNever, default: usual }) => {
        const label = withUnit(name);
        const value = settings[name] ?? usual;
        const onChange = (chosen: number | string) => setSettings({ ...settings, [name]: chosen });
        return typeof value === "string" ? (
          <Choice key={name} {...{ label, value, options, onChange }} />
        ) : (
          <Slider key={name} {...{ label, value, low, high, mayBeNever, onChange }} />
        );
      })}
      <button type="button" class="button primary wide" onClick={start}>
        Launch
      </button>
    </div>
  );
}

export function SaveLevel() {
  const save = (name: string) => {
    send({ type: "SaveLevel", name, camera: view?.orbit.save() ?? null });
    close();
  };
  return (
    <Dialog title="Save the level" onClose={close} narrow>
      <p class="empty">Keeps every puppet, object, pin and rope as it stands, and the camera.</p>
      <NameForm label="Name of the level" taken={catalogue.value?.levels.map(({ name }) => name) ?? []} onSave={save} />
    </Dialog>
  );
}
