import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Chat } from "../chat/Chat";
import type { Inspection } from "../protocol.gen";
import { Button } from "../widgets/Button";
import { Icon } from "../widgets/Icon";
import { Tabs } from "../widgets/Tabs";
import { inWords } from "../widgets/words";
import { Body } from "./Body";
import { Inject } from "./Inject";
import { Layers } from "./Layers";
import { Organs } from "./Organs";
import { Plots } from "./Plots";
import { Tune } from "./Tune";
import { Why } from "./Why";
import { inspection, watched } from "./watch";

const TABS = ["Body", "Organs", "Plots", "Layers", "Why", "Tune", "Inject", "Chat"] as const;
const tab = signal<(typeof TABS)[number]>("Body");

/** A world's additions: buttons in the heading, controls under the summary, and a form that saves a tuning. */
interface Props {
  actions?: ComponentChildren;
  controls?: ComponentChildren;
  keepTuning?: ComponentChildren;
}

export function Inspector({ actions, controls, keepTuning }: Props) {
  const who = watched.value;
  if (who === null) return null;
  const close = () => {
    watched.value = null;
  };
  const choose = (name: (typeof TABS)[number]) => {
    tab.value = name;
  };
  return (
    <aside class="inspector panel" aria-label="Inspector">
      <header>
        <h2 title={who}>{who}</h2>
        {actions}
        <Button icon="close" label="Close the inspector" shortcut="Esc" onClick={close} />
      </header>
      <Live key={who} view={Summary} />
      {controls}
      <Tabs label="Views of the character" names={TABS} chosen={tab.value} onChoose={choose}>
        {tab.value === "Body" && <Live view={Body} />}
        {tab.value === "Organs" && <Live view={Organs} />}
        {tab.value === "Plots" && <Plots />}
        {tab.value === "Layers" && <Live view={Layers} />}
        {tab.value === "Why" && <Live view={Why} />}
        {tab.value === "Tune" && <Tune who={who}>{keepTuning}</Tune>}
        {tab.value === "Inject" && <Inject who={who} />}
        {tab.value === "Chat" && <Chat who={who} />}
      </Tabs>
    </aside>
  );
}

/** Renders a view of the latest inspection. Only this subtree is redrawn when one arrives. */
export function Live({ view: View }: { view: (props: { of: Inspection }) => ComponentChildren }) {
  return inspection.value ? <View of={inspection.value} /> : <p class="empty">Looking…</p>;
}

function Summary({ of }: { of: Inspection }) {
  const box = useRef<HTMLDivElement>(null);
  // It grows to fit and never shrinks, or the tabs below would jump about under the pointer.
  useLayoutEffect(() => {
    if (box.current) box.current.style.minHeight = `${box.current.offsetHeight}px`;
  });
  return (
    <div ref={box} class="summary">
      <div class="row">
        <span class="chip">{of.sort}</span>
        <span class={`chip ${of.conscious ? "doing" : "out"}`} title="Behaviour">
          {of.alive ? inWords(of.behaviour) : "Dead"}
        </span>
        <span class="pulse">
          <Icon name="heart" />
          <b>{Math.round(of.vitals.heart_bpm ?? 0)}</b> a minute
        </span>
      </div>
      <p>{of.summary}</p>
    </div>
  );
}
