"""Published human figures, and their sources."""

from typing import NamedTuple


class Source(NamedTuple):
    title: str
    url: str
    note: str


SOURCES = {
    "ATLS": Source(
        "The European guideline on management of major bleeding and coagulopathy following trauma, fourth edition",
        "https://ccforum.biomedcentral.com/articles/10.1186/s13054-016-1265-x/tables/2",
        "Table 2 only, which reprints the ATLS classes of blood loss for a man of 70 kg.",
    ),
    "MedlinePlus": Source("Vital signs", "https://medlineplus.gov/ency/article/002341.htm", "Resting adults."),
    "CE547": Source(
        "Pharmacokinetics of Epinephrine",
        "https://www.dentalcare.com/en-us/professional-education/ce-courses/ce547/pharmacokinetics-of-epinephrine",
        "Second-hand: a course that cites the figure.",
    ),
    "Antiscald": Source(
        "Exposure time to receive a severe burn",
        "https://antiscald.com/index.php?information_id=15&route=information%2Finformation",
        "Second-hand: a vendor's table for hot water.",
    ),
}


class Haemorrhage(NamedTuple):
    name: str
    lost: tuple[float, float]  # per cent
    beats: tuple[float, float]  # a minute
    breaths: tuple[float, float]


UNBOUNDED = float("inf")
HAEMORRHAGE_CLASSES = (
    Haemorrhage("I", (0, 15), (0, 100), (14, 20)),
    Haemorrhage("II", (15, 30), (100, 120), (20, 30)),
    Haemorrhage("III", (30, 40), (120, 140), (30, 40)),
    Haemorrhage("IV", (40, 50), (140, UNBOUNDED), (35, UNBOUNDED)),
)
RESTING_BEATS = (60, 100)
RESTING_BREATHS = (12, 18)
ADRENALINE_HALF_LIFE_S = 120.0

# By °C of the water: seconds to a second-degree burn, and to one through the skin.
SCALD_S = {
    45: (7200, 10_800),
    47: (1200, 2700),
    48: (900, 1200),
    49: (480, 600),
    51: (120, 252),
    55: (17, 30),
    60: (3, 5),
}
