import { Choice } from "../widgets/Choice";
import { Dialog } from "../widgets/Dialog";
import { KeyList } from "../widgets/shortcuts";
import { SHORTCUTS, TOOL_SHORTCUTS } from "./actions";
import { SCENE_KEYS } from "./crosshair";
import { openDialog, quality } from "./state";
import { STEERING_KEYS } from "./steering";

const MOUSE = [
  { key: "Click", does: "Use the tool" },
  { key: "Drag", does: "Move a thing, or orbit" },
  { key: "Alt drag", does: "Hold a puppet so that it cannot pull free" },
  { key: "Right drag", does: "Slide the camera" },
  { key: "Wheel", does: "Zoom, or push what is held" },
];

const SIGNS = [
  ["Pain", "throbs red, where it hurts"],
  ["Strain", "gritted teeth, sweat, a tremble"],
  ["Blood loss", "the wood drains to grey"],
  ["Fear", "wide eyes"],
  ["Breath", "the chest swells"],
];

export function Help() {
  const choose = (choice: typeof quality.value) => {
    quality.value = choice;
  };
  return (
    <Dialog title="Help" onClose={() => openDialog(null)}>
      <div class="columns three">
        <section>
          <KeyList title="Mouse" keys={MOUSE} />
          <KeyList title="With the scene in focus" keys={SCENE_KEYS} />
          <KeyList title="While steering" keys={STEERING_KEYS} />
          <h3>Reading a puppet</h3>
          <ul class="pairs">
            {SIGNS.map(([state, sign]) => (
              <li key={state}>
                <span>{state}</span> <span>{sign}</span>
              </li>
            ))}
          </ul>
        </section>
        <section>
          <KeyList title="Keys" keys={SHORTCUTS} />
        </section>
        <section>
          <KeyList title="Tools" keys={TOOL_SHORTCUTS} />
          <h3>Picture</h3>
          <Choice label="Quality" value={quality.value} options={["automatic", "best", "fastest"]} onChange={choose} />
        </section>
      </div>
    </Dialog>
  );
}
