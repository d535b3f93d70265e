"""The text of the validation page."""

from lodur_harness.validation.comparisons import TYPICAL_ML_S, Comparison
from lodur_harness.validation.plots import PLOTS
from lodur_harness.validation.published import SOURCES

TEMPLATE = """\
# Validation against human physiology

**This is a game model, not a medical one.** Its numbers were tuned to the figures below, so a match shows that
the tuning holds. It predicts nothing about a real person. [Physiology](physiology.md) describes the model.

`lodur validate docs/explanation` writes this page and its plots. The subject is a resting `human` of 73 kg at
tempo 1, with no body and no first aid. The classes of blood loss are read while it bleeds {typical} ml/s.

| Figure | Ours | Expected | Source | Fits |
|---|---|---|---|---|
{rows}

"Our aim" is a choice for play, with no published figure behind it. "Second-hand" is a commonly quoted figure whose
source was not opened: a highest heart rate of about 187 at age 30, and a faint at about 40 % loss or a little more.
The margins around single figures are ours: a quarter for adrenaline, and a factor of two for burns.

## Heart and breath against blood loss

![Heart and breathing rates against blood loss, over the ATLS classes]({0})

The ATLS classes are steps and our curves are smooth, so they leave the bands near the edges.

## Pain and adrenaline

![Pain fading after heat, a blow and a cut, and adrenaline after a fright]({1})

Pain fades to the ache of whatever wound is left, and that settles more slowly. Pain has no published curve here.

## Shock and burns

![Shock for three speeds of bleeding, and burn times against temperature]({2})

Shock is our own scale from 0 to 1. The dots mark the loss at which ATLS first expects low blood pressure.

How often a fall kills needs a body, so it is under [Falling](falling.md#falls-that-kill).

## Sources

| Key | Page | What was read |
|---|---|---|
{sources}
"""


def page(comparisons: list[Comparison]) -> str:
    rows = (
        f"| {each.what} | {figure(each.ours)} | {each.expected} | {each.source} | {'yes' if each.fits else '**no**'} |"
        for each in comparisons
    )
    sources = (f"| {key} | [{each.title}]({each.url}) | {each.note} |" for key, each in SOURCES.items())
    return TEMPLATE.format(*PLOTS, typical=TYPICAL_ML_S, rows="\n".join(rows), sources="\n".join(sources))


def figure(value: float) -> str:
    return f"{value:.1f}" if value < 10 else f"{value:.0f}"
