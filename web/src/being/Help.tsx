import { Dialog } from "../widgets/Dialog";
import { KeyList } from "../widgets/shortcuts";
import { BEING_SHORTCUTS, LAYER_SHORTCUTS, PAGE_SHORTCUTS } from "./actions";
import { habitat, isReplay, openDialog } from "./state";

const MOUSE = [
  { key: "Click", does: "Send it there, or poke it" },
  { key: "Hover", does: "Read a pixel's cell types" },
];
const IN_THE_WORLD = [
  { key: "Arrows", does: "Move the pointer" },
  { key: "Shift", does: "By single pixels" },
  { key: "Enter", does: "Click" },
];

export function Help() {
  return (
    <Dialog title="Help" onClose={() => openDialog(null)}>
      <div class="columns three">
        <section>
          <KeyList title="Mouse" keys={MOUSE} />
          <KeyList title="With the world in focus" keys={IN_THE_WORLD} />
          {!isReplay.value && (
            <>
              <h3>Painting the world</h3>
              <p>Its layers and sprites are PNG files. Save one in any editor, and the world follows. They are in:</p>
              <code class="folder">{habitat.value?.folder}</code>
            </>
          )}
        </section>
        <section>
          <KeyList title="The being" keys={BEING_SHORTCUTS} />
          <KeyList title="Layers" keys={LAYER_SHORTCUTS} />
        </section>
        <section class="page-keys">
          <KeyList title="Time and the page" keys={PAGE_SHORTCUTS} />
        </section>
      </div>
    </Dialog>
  );
}
