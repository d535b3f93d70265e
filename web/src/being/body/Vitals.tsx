// The panel beside the world, with the being's close-up, state, diagram and main readings.
import type { Being } from "../../protocol.gen";
import { Icon } from "../../widgets/Icon";
import { Meter } from "../../widgets/Meter";
import { clockTime, inWords } from "../../widgets/words";
import { being } from "../state";
import { duration } from "../words";
import { cameraOn } from "../world/camera";
import type { PixelCanvas } from "../world/PixelCanvas";
import { Viewport } from "../world/Viewport";
import { Anatomy } from "./Anatomy";

const CLOSE_UP_PIXELS = 66; // the least height of the world that the close-up shows
const NO_AIR = { water: "Under water", soil: "Buried", held: "Holding its breath" };

export function Vitals() {
  const now = being.value;
  return (
    <section class="vitals panel" aria-label="The being">
      {now && (
        <>
          <div class="close-up">
            <Viewport aim={aimAtBeing} />
          </div>
          <Heading of={now} />
          <Anatomy of={now} />
          <Readings of={now} />
        </>
      )}
    </section>
  );
}

function aimAtBeing({ room }: PixelCanvas) {
  const { x = 0, y = 0, height = 0 } = being.peek() ?? {};
  return cameraOn(room, { x, y: y - height / 2 - 5 }, Math.max(1, Math.floor(room.height / CLOSE_UP_PIXELS)));
}

function Heading({ of }: { of: Being }) {
  return (
    <header>
      <div class="row">
        <h2>{of.name}</h2>
        <span class="spacer" />
        {of.alive && <span class="figure">{duration(of.age_s)} old</span>}
      </div>
      <ul class="row" aria-label="State">
        <li class={`chip ${of.state === "dead" || of.state === "unconscious" ? "out" : "doing"}`}>
          {inWords(of.state)} <small>{duration(of.state_s)}</small>
        </li>
        {of.alive && of.hungry && <li class="chip hungry">Hungry</li>}
        {of.alive && of.airway !== "clear" && <li class="chip choking">{NO_AIR[of.airway]}</li>}
      </ul>
      <p class="empty">
        {of.alive && `Since ${clockTime(Math.max(0, of.age_s - of.state_s)).replace(/\.\d$/, "")}: `}
        {of.alive ? of.reason : inWords(of.reason)}
      </p>
    </header>
  );
}

function Readings({ of }: { of: Being }) {
  return (
    <footer>
      <div class="rates">
        <span class="pulse" title="Beats">
          <Icon name="heart" />
          <b>{of.heart_bpm.toFixed(1)}</b> a minute
        </span>
        <span class="pulse breaths" title="Breaths">
          <Icon name="lung" />
          <b>{of.breaths_per_minute.toFixed(1)}</b> a minute
        </span>
      </div>
      <Meter label="Oxygen" level={of.oxygen} text={of.oxygen.toFixed(2)} tone="oxygen" />
      <Meter label="Glucose" level={of.glucose} text={of.glucose.toFixed(2)} tone="glucose" />
    </footer>
  );
}
