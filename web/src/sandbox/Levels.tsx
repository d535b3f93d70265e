import { Fragment } from "preact";
import { useState } from "preact/hooks";
import type { ScenarioEntry } from "../protocol.gen";
import { Button } from "../widgets/Button";
import { Choice } from "../widgets/Choice";
import { Dialog } from "../widgets/Dialog";
import { Slider } from "../widgets/Slider";
import { inWords, withUnit } from "../widgets/words";
import { leaveFor } from "./actions";
import { Managed, OwnSorts, Trash } from "./OwnContent";
import { catalogue, inScenario, openDialog, scene } from "./state";

const close = () => openDialog(null);

export function Levels() {
  const { levels = [], scenarios = [] } = catalogue.value ?? {};
  const [opened, setOpened] = useState<string | null>(null);
  return (
    <Dialog title="Levels and scenarios" onClose={close}>
      <div class="columns lopsided">
        <div>
          <section aria-label="Levels">
            <h3>Levels, to build in</h3>
            {levels.map((level) => (
              <Managed key={level.name} kind="level" entry={level}>
                <button
                  type="button"
                  class="card"
                  aria-current={!inScenario.value && level.name === scene.value?.name}
                  onClick={() => leaveFor({ type: "LoadLevel", name: level.name })}
                >
                  <Label {...level} />
                </button>
              </Managed>
            ))}
            <Button
              icon="upload"
              label="Import a level or a character"
              showLabel
              class="plain wide"
              onClick={() => openDialog("import")}
            />
          </section>
          <OwnSorts />
          <Trash />
        </div>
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

function Label({ name, description }: { name: string; description: string }) {
  return (
    <>
      <b>{name}</b> <span>{description}</span>
    </>
  );
}

function Settings({ scenario }: { scenario: ScenarioEntry }) {
  const [settings, setSettings] = useState<Record<string, number | string>>({});
  const start = () => leaveFor({ type: "Launch", scenario: scenario.name, settings });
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
