// The record of an earlier life: its plots, its log and its conversation.
import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { Line } from "../chat/Chat";
import { connection, latest, send } from "../net/connection";
import type { Ancestor, LifeRecord } from "../protocol.gen";
import { colourOf } from "../timeline/time";
import { Dialog } from "../widgets/Dialog";
import { Tabs } from "../widgets/Tabs";
import { clockTime } from "../widgets/words";
import { SeriesPlots, SPANS } from "./panels/History";
import { duration } from "./words";

const VIEWS = ["Plots", "Log", "Conversation"] as const;

const newest = latest("LifeRecord");

/** `number` counts the world's beings from 1. */
export function EarlierLife({ life, number, onClose }: { life: Ancestor; number: number; onClose: () => void }) {
  const view = useSignal<(typeof VIEWS)[number]>("Plots");
  const span = useSignal(Object.values(SPANS).find((seconds) => seconds > life.age_s) ?? SPANS["30 days"]);
  const record = useComputed(() => (newest.value?.number === number ? newest.value : null));
  useSignalEffect(() => {
    if (connection.value === "open") send({ type: "OpenLife", number, seconds: span.value });
  });
  const choose = (wanted: typeof view.value) => {
    view.value = wanted;
  };
  const shown = record.value;
  return (
    <Dialog title={life.name} onClose={onClose}>
      <div class="earlier-life">
        <p class="empty">
          It {life.fate}, aged {duration(life.age_s)}.
        </p>
        {!shown || shown.fault ? (
          <p role="status">{shown?.fault ?? "Opening…"}</p>
        ) : (
          <Tabs label="Views of the earlier life" names={VIEWS} chosen={view.value} onChoose={choose}>
            {view.value === "Plots" && <SeriesPlots source={record} span={span} life={number} />}
            {view.value === "Log" && <Log of={shown} />}
            {view.value === "Conversation" && <Conversation of={shown} who={life.name} />}
          </Tabs>
        )}
      </div>
    </Dialog>
  );
}

function Log({ of }: { of: LifeRecord }) {
  return (
    <ol class="log" aria-label="Log">
      {of.log.toReversed().map((entry, index) => (
        <li key={index}>
          <div>
            <span class="figure">{clockTime(entry.time)}</span>
            <i class="dot" style={{ background: colourOf(entry) }} />
            <span>{entry.caption}</span>
          </div>
        </li>
      ))}
    </ol>
  );
}

function Conversation({ of, who }: { of: LifeRecord; who: string }) {
  if (of.conversation.length === 0) return <p class="empty">Nobody spoke to {who}.</p>;
  return (
    <div class="transcript">
      {of.conversation.map((line) => (
        <Line key={line.number} who={who} line={line} />
      ))}
    </div>
  );
}
