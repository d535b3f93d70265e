"""The shipped species, and the sorts of puppet that are made from them."""

import lodur
from lodur.content.documents import PuppetDocument, SpeciesDocument

TEMPO = 4.0  # real bleeding takes minutes, and nobody watches a toy for that long


def _as_document(name: str, description: str) -> SpeciesDocument:
    return SpeciesDocument.of(lodur.Species.named(name), description)


SPECIES = (
    _as_document("human", "Calibrated to people."),
    _as_document("being", "Burns fuel by the beat, and starves in minutes."),
    SpeciesDocument(
        "stoic",
        "Slow to tire of pain, and hard to startle.",
        {"will_power": 1.5, "will_endurance_s": 30.0, "startle_threshold": 0.3, "startle_habituation": 0.5},
    ),
    SpeciesDocument(
        "jumpy",
        "Flinches early, and never gets used to anything.",
        {"startle_habituation": 0.0, "poke_surprise": 1.0, "withdrawal_threshold": 0.04, "looming_s": 1.0,
         "looming_miss_m": 0.9, "look_threshold": 0.05, "threat_fade_s": 6.0, "brace_hold_s": 0.9},
    ),
    SpeciesDocument(
        "frail",
        "Slow nerves, thin skin and little in reserve.",
        {"frailty": 2.0, "knock_out_ns": 15.0, "nerve_speed": 12.0, "reaction_s": 0.4, "faint_oxygen": 0.28,
         "fatigue_build_s": 20.0, "shock_clock_s": 40.0},
    ),
    SpeciesDocument(
        "drunk",
        "Reels and weaves, reacts late, and is easy to topple.",
        {"sway": 1.0, "balance": 0.2, "cadence": 0.85, "stride": 0.9, "stoop": 0.15, "reaction_s": 0.55},
    ),
    SpeciesDocument(
        "old",
        "Bent and slow, with short steps.",
        {"stoop": 1.0, "stride": 0.42, "cadence": 0.95, "balance": 0.7, "run_speed": 1.8, "reaction_s": 0.35},
    ),
    SpeciesDocument(
        "zombie",
        "Lurches on with its arms out, and hardly flinches.",
        {"cadence": 0.72, "stride": 0.65, "sway": 0.35, "habitual_limp": 0.9, "stoop": 0.1, "run_speed": 1.8,
         "will_power": 2.0, "startle_threshold": 0.9,
         "stand_rad": {"shoulder_flex_l": 1.3, "shoulder_flex_r": 1.15, "wrist_twist_l": 1.2, "wrist_twist_r": 1.2,
                       "wrist_flex_l": 0.7, "wrist_flex_r": 0.9, "neck_lean": 0.4, "neck_bend": 0.15}},
    ),
)  # fmt: skip

PUPPETS = (
    PuppetDocument("Ordinary", "Reacts as most people would.", tempo=TEMPO),
    PuppetDocument(
        "Stoic", "Bears what others cannot, and keeps going.", "stoic", 1.0,
        tempo=TEMPO, height=1.88, weight=92.0, colour="#56708f",
    ),
    PuppetDocument(
        "Jumpy", "Flinches at everything, every time.", "jumpy", 0.1,
        tempo=TEMPO, height=1.68, weight=60.0, colour="#e8883a",
    ),
    PuppetDocument(
        "Frail", "Wounds deeply, tires fast and faints early.", "frail", 0.35,
        tempo=TEMPO, height=1.6, weight=50.0, colour="#a58bc4",
    ),
    PuppetDocument("Giant", "Tall, and hard to move.", "human", 0.7, tempo=TEMPO, height=2.15, colour="#5f9e55"),
    PuppetDocument("Drunk", "Weaves as it walks, and is easy to topple.", "drunk", 0.3, tempo=TEMPO, colour="#b5485d"),
    PuppetDocument(
        "Old", "Shuffles along, bent over.", "old", 0.6, tempo=TEMPO, height=1.64, weight=62.0, colour="#9a968c"
    ),
    PuppetDocument("Zombie", "Lurches on, whatever it feels.", "zombie", 1.0, tempo=TEMPO, colour="#6f8a4e"),
    PuppetDocument(
        "Medic", "Goes to the wounded, presses on their wounds, and drags them from fire.", "stoic", 0.95,
        tempo=TEMPO, height=1.78, weight=78.0, colour="#f1f4f2", tends=True,
    ),
    PuppetDocument("Dummy", "A frozen drive: reflexes, but no pain or bleeding.", frozen=True, colour="#f2c230"),
)  # fmt: skip
