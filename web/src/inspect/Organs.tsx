import type { Inspection } from "../protocol.gen";
import { Icon, isIcon } from "../widgets/Icon";
import { Bar, Meter } from "../widgets/Meter";
import { clamp, inWords, percent } from "../widgets/words";

const LEVELS = ["oxygen", "glucose", "activity"] as const;
const FULL_BAR_BPM = 80;

export function Organs({ of }: { of: Inspection }) {
  return (
    <>
      <table class="grid">
        <thead>
          <tr>
            <th>Organ</th>
            {LEVELS.map((level) => (
              <th key={level}>{inWords(level)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {of.organs.map((organ) => (
            <tr key={organ.name}>
              <th scope="row">
                {isIcon(organ.name) && <Icon name={organ.name} />}
                {inWords(organ.name)}
              </th>
              {LEVELS.map((level) => (
                <td key={level}>
                  <span class="figure">{organ[level].toFixed(2)}</span>
                  <Bar level={organ[level]} tone={level} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <h3>Food in the stomach</h3>
      <div class="stomach" role="img" aria-label={`Food in each slot: ${of.stomach_track.map(percent).join(", ")}`}>
        {of.stomach_track.map((food, slot) => (
          <span key={slot}>
            <span style={{ height: percent(clamp(food)) }} />
          </span>
        ))}
      </div>
      <h3>What drives the heart, in beats a minute</h3>
      {Object.entries(of.heart_drivers).map(([cause, bpm]) => (
        <Meter
          key={cause}
          label={inWords(cause)}
          level={Math.abs(bpm) / FULL_BAR_BPM}
          text={bpm.toFixed(1)}
          tone="pain"
        />
      ))}
      <p class="empty">
        {of.airway_blocked
          ? "Its airway is blocked: no air reaches the lung."
          : `${Math.round(of.vitals.breaths_per_minute ?? 0)} breaths a minute.`}
      </p>
    </>
  );
}
