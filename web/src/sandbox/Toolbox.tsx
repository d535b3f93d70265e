import { vocabulary } from "../inspect/watch";
import { Choice } from "../widgets/Choice";
import { Icon } from "../widgets/Icon";
import { Slider } from "../widgets/Slider";
import { inWords } from "../widgets/words";
import { Palette } from "./Palette";
import { catalogue, chooseTool, chosenPuppet, goalKind, type Placing, posture, pull, strength, tool } from "./state";
import { TOOL_NAMES, TOOLS, TOOLS_WITH_STRENGTH, type ToolName } from "./tools";

const POSTURES = { stand: "Standing", supine: "On its back", prone: "Face down" } as const;

const keysOf = <Key extends string>(record: Record<Key, string>) => Object.keys(record) as Key[];
const into =
  <Value,>(target: { value: Value }) =>
  (value: Value) => {
    target.value = value;
  };

export function Toolbox() {
  return (
    <aside class="toolbox panel" aria-label="Toolbox">
      <fieldset class="tools" aria-label="Tools">
        {TOOL_NAMES.map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={tool.value === name}
            aria-keyshortcuts={TOOLS[name].key}
            title={`${TOOLS[name].help} (${TOOLS[name].key})`}
            onClick={() => chooseTool(name)}
          >
            <Icon name={name} />
            {inWords(name)}
          </button>
        ))}
      </fieldset>
      <Options />
      <Palette />
    </aside>
  );
}

function Options() {
  const chosen = tool.value;
  const objectives = vocabulary.value?.objectives ?? [];
  return (
    <div class="tool-options">
      {typeof chosen === "string" && chosen !== "goal" && (
        <b>
          {inWords(chosen)} <kbd>{TOOLS[chosen].key}</kbd>
        </b>
      )}
      <p>{helpFor(chosen)}</p>
      {TOOLS_WITH_STRENGTH.includes(chosen) && (
        <Slider label="Strength" value={strength.value} onChange={into(strength)} />
      )}
      {chosen === "goal" && (
        <>
          <Choice
            label="Wants to"
            value={goalKind.value}
            options={[...objectives.map(({ name }) => name), "fetch" as const]}
            words={(kind) => objectives.find(({ name }) => name === kind)?.label ?? "Fetch"}
            onChange={into(goalKind)}
          />
          <Slider label="Pull" value={pull.value} onChange={into(pull)} />
        </>
      )}
      {typeof chosen !== "string" && chosen.what === "puppet" && (
        <Choice
          label="Posture"
          value={posture.value}
          options={keysOf(POSTURES)}
          words={(name) => POSTURES[name]}
          onChange={into(posture)}
        />
      )}
    </div>
  );
}

function helpFor(using: ToolName | Placing): string {
  if (typeof using !== "string") return describe(using);
  if (using === "goal" && goalKind.value === "fetch" && chosenPuppet.value !== null)
    return `Now click what ${chosenPuppet.value} should pick up, or whom it should drag back.`;
  const needsPoint = vocabulary.value?.objectives.find(({ name }) => name === goalKind.value)?.has_point;
  if (using !== "goal" || goalKind.value === "fetch" || (needsPoint && chosenPuppet.value === null))
    return TOOLS[using].help;
  return needsPoint ? `Now click the place that ${chosenPuppet.value} should want.` : "Click a part of a puppet.";
}

function describe({ what, kind }: Placing): string {
  const entries = what === "puppet" ? catalogue.value?.sorts : catalogue.value?.objects;
  return `${entries?.find(({ name }) => name === kind)?.description ?? ""} Click to place; R turns it.`;
}
