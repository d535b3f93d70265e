import { send } from "../net/connection";
import type { TrialInfo } from "../protocol.gen";
import { Dialog } from "../widgets/Dialog";
import { habitat, openDialog, trial } from "./state";

export function Scenarios() {
  const start = ({ name }: TrialInfo) => {
    send({ type: "StartTrial", name });
    openDialog(null);
  };
  return (
    <Dialog title="Scenarios" narrow onClose={() => openDialog(null)}>
      {habitat.value?.trials.map((each) => (
        <button
          key={each.name}
          type="button"
          class="card"
          aria-current={each === trial.value}
          onClick={() => start(each)}
        >
          <b>{each.title}</b>
          <span>{each.description}</span>
        </button>
      ))}
      <p class="empty">
        What happens is part of its life. To try one safely, go back a moment first: that is a what-if.
      </p>
    </Dialog>
  );
}
