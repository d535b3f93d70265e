import { useEffect } from "preact/hooks";
import { Heartbeat } from "../present/Heartbeat";
import { Presentation, presenting } from "../present/Presentation";
import { Timeline } from "../timeline/Timeline";
import { Notices } from "../widgets/Notices";
import { listenFor } from "../widgets/shortcuts";
import { ActionBar } from "./ActionBar";
import { BEING_SHORTCUTS, LAYER_SHORTCUTS, PAGE_SHORTCUTS } from "./actions";
import { Banners } from "./Banners";
import { Anatomy } from "./body/Anatomy";
import { Vitals } from "./body/Vitals";
import { Help } from "./Help";
import { Lives } from "./Lives";
import { layout } from "./layout";
import { BeingInspector } from "./panels/BeingInspector";
import { History } from "./panels/History";
import { inspecting } from "./panels/view";
import { Scenarios } from "./Scenarios";
import { being, dialog } from "./state";
import { TopBar } from "./TopBar";
import { Stage } from "./world/Stage";

const SPEEDS = [0.25, 1, 4, 30, 200, 1000];
const LANES = [{ name: "Setup", kinds: ["player", "trial"] }, { name: "State", kinds: ["state"] }, { name: "Body" }];

export function PixelWorld() {
  useEffect(() => {
    document.title = "Lodur pixel world";
    return listenFor([...BEING_SHORTCUTS, ...LAYER_SHORTCUTS, ...PAGE_SHORTCUTS]);
  }, []);
  const { stage, fitsInspector, fitsPlots } = layout.value;
  const hasInspector = fitsInspector || inspecting.value;
  const classes = [presenting.value && "presenting", hasInspector && "with-inspector", fitsPlots && "with-plots"];
  return (
    <main
      class={["pixel-world", ...classes.filter(Boolean)].join(" ")}
      style={{ "--stage-width": `${stage.width}px`, "--stage-height": `${stage.height}px` }}
    >
      {!presenting.value && <TopBar />}
      <Stage />
      <div class="middle">
        <Banners />
        <Notices />
      </div>
      {presenting.value ? (
        <Presentation>
          <PresentedBeing />
        </Presentation>
      ) : (
        <>
          <ActionBar />
          <Vitals />
          {fitsPlots && (
            <section class="strip panel" aria-label="Plots">
              <History />
            </section>
          )}
          {hasInspector && <BeingInspector />}
          <Timeline speeds={SPEEDS} lanes={LANES} />
        </>
      )}
      {dialog.value === "scenarios" && <Scenarios />}
      {dialog.value === "lives" && <Lives />}
      {dialog.value === "help" && <Help />}
    </main>
  );
}

function PresentedBeing() {
  const now = being.value;
  if (!now) return null;
  return (
    <>
      <Heartbeat who={now.name} bpm={now.heart_bpm} phase={now.beat_phase} />
      <div class="on-show panel">
        <Anatomy of={now} bare />
      </div>
    </>
  );
}
