// The shared inspector, with what the sandbox adds to it.
import { useComputed } from "@preact/signals";
import { Inspector } from "../inspect/Inspector";
import { inspection, watched } from "../inspect/watch";
import { request, send, sendThrottled } from "../net/connection";
import { Button } from "../widgets/Button";
import { NameForm } from "../widgets/NameForm";
import { Slider } from "../widgets/Slider";
import { toggleFollowing } from "./actions";
import { catalogue, following, steered } from "./state";
import { letGo, takeControl } from "./steering";

export function PuppetInspector() {
  const who = watched.value;
  if (who === null) return null;
  const sorts = catalogue.value?.sorts.map(({ name }) => name) ?? [];
  const isSteered = steered.value === who;
  return (
    <Inspector
      actions={
        <>
          <Button
            icon="steer"
            label="Steer"
            shortcut="G"
            pressed={isSteered}
            onClick={isSteered ? letGo : () => takeControl(who)}
          />
          <Button icon="follow" label="Follow" shortcut="F" pressed={following.value} onClick={toggleFollowing} />
        </>
      }
      controls={!isSteered && <Objective key={who} who={who} />}
      keepTuning={
        <NameForm
          label="Name of a new sort"
          taken={sorts}
          onSave={(name) => request({ type: "SaveSort", who, name })}
        />
      }
    />
  );
}

function Objective({ who }: { who: string }) {
  const objective = useComputed(() => inspection.value?.objective).value;
  const pull = useComputed(() => inspection.value?.pull ?? 0).value;
  if (!objective) return null;
  return (
    <div class="objective" title={objective}>
      <Slider
        label="Goal's pull"
        value={pull}
        onChange={(value, gesture) => sendThrottled({ type: "SetPull", who, pull: value, gesture })}
      />
      <Button icon="close" label="Drop the goal" onClick={() => send({ type: "Want", who, objective: null })} />
    </div>
  );
}
