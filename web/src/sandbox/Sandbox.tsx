import { useEffect, useRef } from "preact/hooks";
import { watched } from "../inspect/watch";
import { Heartbeat } from "../present/Heartbeat";
import { Presentation, presenting } from "../present/Presentation";
import { Timeline } from "../timeline/Timeline";
import { Notices } from "../widgets/Notices";
import { listenFor } from "../widgets/shortcuts";
import { SHORTCUTS, TOOL_SHORTCUTS } from "./actions";
import { Help } from "./Help";
import { Hint } from "./Hint";
import { DropZone, ImportLevel } from "./ImportLevel";
import { Levels } from "./Levels";
import { PuppetInspector } from "./PuppetInspector";
import { SaveLevel, Unsaved } from "./SaveLevel";
import { Stage } from "./Stage";
import { SteeringHint } from "./SteeringHint";
import { dialog, frame } from "./state";
import { listenForSteering } from "./steering";
import { Toolbox } from "./Toolbox";
import { TopBar } from "./TopBar";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2];
const HYSTERESIS_BPM = 15;

export function Sandbox() {
  useEffect(() => listenFor([...SHORTCUTS, ...TOOL_SHORTCUTS]), []);
  useEffect(listenForSteering, []);
  return (
    <main class={presenting.value ? "sandbox presenting" : "sandbox"}>
      <Stage />
      {presenting.value ? (
        <Presentation>
          <LeadingHeart />
        </Presentation>
      ) : (
        <>
          <TopBar />
          <Toolbox />
          <PuppetInspector />
          <Timeline speeds={SPEEDS} />
        </>
      )}
      <div class="middle">
        <Hint />
        <Notices />
        <SteeringHint />
      </div>
      {dialog.value === "levels" && <Levels />}
      {dialog.value === "save" && <SaveLevel />}
      {dialog.value === "unsaved" && <Unsaved />}
      {dialog.value === "import" && <ImportLevel />}
      <DropZone />
      {dialog.value === "help" && <Help />}
    </main>
  );
}

/** The inspected puppet's heartbeat, or else the fastest, with hysteresis so that it does not flicker. */
function LeadingHeart() {
  const leader = useRef<string | null>(null);
  const standing = ({ name, heart_bpm }: { name: string; heart_bpm: number }) =>
    name === watched.value ? Infinity : heart_bpm + (name === leader.current ? HYSTERESIS_BPM : 0);
  const [puppet] = frame.value?.puppets.toSorted((a, b) => standing(b) - standing(a)) ?? [];
  leader.current = puppet?.name ?? null;
  return puppet ? <Heartbeat who={puppet.name} bpm={puppet.heart_bpm} phase={puppet.beat_phase} /> : null;
}
