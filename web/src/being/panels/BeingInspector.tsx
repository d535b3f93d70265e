import { Chat } from "../../chat/Chat";
import { Body } from "../../inspect/Body";
import { Inject } from "../../inspect/Inject";
import { Live } from "../../inspect/Inspector";
import { Layers } from "../../inspect/Layers";
import { Organs } from "../../inspect/Organs";
import { Tune } from "../../inspect/Tune";
import { Why } from "../../inspect/Why";
import type { Inspection } from "../../protocol.gen";
import { Tabs } from "../../widgets/Tabs";
import { layout } from "../layout";
import { name } from "../state";
import { variableInWords } from "../words";
import { Beat } from "./Beat";
import { History } from "./History";
import { Log } from "./Log";
import { showView, VIEWS, view } from "./view";

export function BeingInspector() {
  const who = name.value;
  const views = VIEWS.filter((each) => each !== "Plots" || !layout.value.fitsPlots);
  const chosen = views.includes(view.value) ? view.value : "Organs";
  return (
    <aside class="inspector panel" aria-label="Inspector">
      {who !== null && (
        <Tabs label="Views of the being" names={views} chosen={chosen} onChoose={showView}>
          {chosen === "Organs" && <Live view={OrgansTab} />}
          {chosen === "Plots" && <History />}
          {chosen === "Beat" && <Beat />}
          {chosen === "Log" && <Log />}
          {chosen === "Talk" && <Chat who={who} />}
          {chosen === "Nerves" && <Live view={NervesTab} />}
          {chosen === "Inject" && <Inject who={who} />}
          {chosen === "Tune" && <Tune who={who}>{null}</Tune>}
        </Tabs>
      )}
    </aside>
  );
}

function OrgansTab({ of }: { of: Inspection }) {
  return (
    <>
      <Organs of={of} />
      <h3>Other variables</h3>
      <ul class="pairs variables" aria-label="Other variables">
        {of.variables
          .filter((each) => !each.name.includes("."))
          .map((each) => (
            <li key={each.name}>
              <span>{variableInWords(each.name)}</span> <span>{each.value.toFixed(2)}</span>
            </li>
          ))}
      </ul>
    </>
  );
}

function NervesTab({ of }: { of: Inspection }) {
  return (
    <>
      <Layers of={of} />
      <h3>Why</h3>
      <Why of={of} />
      <h3>By region</h3>
      <Body of={of} />
    </>
  );
}
