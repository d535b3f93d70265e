"""Every behaviour, with its properties. A new one goes at the end, since programs keep their numbers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lodur.core.model.parameters import Parameter, pose


class Behaviour(NamedTuple):
    name: str
    caption: str  # completes "Joe ..."
    doing: str  # completes "I am ..."
    standing_pose: bool = False  # its pose is the standing one, plus `added_pose`
    added_pose: str | None = None  # the name of a species parameter
    parameters: tuple[Parameter, ...] = ()  # the species parameters that only this behaviour reads
    resting: bool = False  # what a character does when it has nothing to do
    minor: bool = False  # too slight to caption for an audience
    involuntary: bool = False  # takes over with no reaction time
    slack: bool = False  # no muscle works
    pursuing: bool = False  # serves the objective, so a new objective has already paid its reaction time
    transitional: bool = False  # hands over to a pursuing behaviour with no reaction time
    suffering: bool = False  # lies on its side, and in time makes the character give up its objective
    grounded: bool = False  # a standing character first gets down to the ground
    stays_erect: bool = False  # keeps its own pose while the character stoops to get down
    stepping: bool = False  # takes steps
    clutches_on_foot: bool = False  # a hand can go to a wound meanwhile
    hands_on_wound: bool = False  # both hands go to the worst region
    uses_hands: bool = False  # the objective's hand goes to its goal
    watches_threat: bool = False  # the head turns to a threat
    looks_around: bool = False  # needs the host to report its surroundings
    whole_body: bool = False  # leaves no part free to aim, to look or to follow a layer


BEHAVIOUR_TABLE: list[Behaviour] = []


def _declare(behaviour: Behaviour) -> int:
    if any(each.name == behaviour.name for each in BEHAVIOUR_TABLE):
        raise ValueError(f"There is already a behaviour named {behaviour.name!r}.")
    if behaviour.added_pose and not behaviour.standing_pose:
        raise ValueError(f"{behaviour.name!r} needs standing_pose=True, since its added_pose is added to that.")
    BEHAVIOUR_TABLE.append(behaviour)
    return len(BEHAVIOUR_TABLE) - 1


STAND = _declare(Behaviour("stand", "stands", "standing", resting=True, stays_erect=True))
LIE = _declare(Behaviour("lie", "lies still", "lying still", resting=True))
LOOK = _declare(Behaviour(
    "look", "turns to look", "turning to look",
    minor=True, stays_erect=True, watches_threat=True,
))  # fmt: skip
HOLD = _declare(Behaviour("hold", "holds still", "holding still", pursuing=True, uses_hands=True, watches_threat=True))
REACH = _declare(Behaviour("reach", "reaches out", "reaching out", pursuing=True, uses_hands=True, watches_threat=True))
WRITHE = _declare(Behaviour(
    "writhe", "writhes", "writhing",
    suffering=True, grounded=True, hands_on_wound=True, whole_body=True,
))  # fmt: skip
CLUTCH = _declare(Behaviour("clutch", "clutches the wound", "clutching a wound", suffering=True, hands_on_wound=True))
CURL_UP = _declare(Behaviour("curl_up", "curls up", "curled up", suffering=True, grounded=True, whole_body=True))
ROLL_OVER = _declare(
    Behaviour("roll_over", "rolls over", "rolling over", pursuing=True, transitional=True, whole_body=True)
)
CRAWL = _declare(Behaviour("crawl", "crawls", "crawling", pursuing=True, transitional=True, grounded=True))
PASS_OUT = _declare(Behaviour("pass_out", "passes out", "unconscious", involuntary=True, slack=True))
DEAD = _declare(Behaviour("dead", "dies", "dead", involuntary=True, slack=True))
FALL = _declare(Behaviour("fall", "falls", "falling", involuntary=True, transitional=True, whole_body=True))
GET_UP = _declare(Behaviour("get_up", "gets up", "getting up", pursuing=True, transitional=True, whole_body=True))
WALK = _declare(Behaviour(
    "walk", "walks", "walking",
    standing_pose=True, pursuing=True, stepping=True, clutches_on_foot=True,
))  # fmt: skip
LIMP = _declare(Behaviour(
    "limp", "limps", "limping",
    standing_pose=True, pursuing=True, stepping=True, clutches_on_foot=True,
))  # fmt: skip
HOP = _declare(Behaviour("hop", "hops", "hopping on one leg", standing_pose=True, pursuing=True, stepping=True))
STAGGER = _declare(Behaviour(
    "stagger", "staggers", "staggering",
    standing_pose=True, added_pose="stagger_rad", involuntary=True,
))  # fmt: skip
STEP_OFF = _declare(Behaviour(
    "step_off", "hurries off the heat", "hurrying off a hot floor",
    standing_pose=True, added_pose="stagger_rad", stepping=True,
))  # fmt: skip
BACK_AWAY = _declare(Behaviour(
    "back_away", "backs away", "backing away",
    standing_pose=True, stepping=True, clutches_on_foot=True, watches_threat=True, looks_around=True,
))  # fmt: skip
SAG = _declare(Behaviour("sag", "sags", "about to collapse", standing_pose=True))
ANIMATE = _declare(Behaviour(
    "animate", "follows the animation", "going about my business",
    standing_pose=True, resting=True,
))  # fmt: skip
EAT = _declare(Behaviour(
    "eat", "goes to eat", "going to eat", standing_pose=True, added_pose="eat_rad",
    parameters=(
        Parameter("eat_score", 0.8, 0, 2, "Score of eating, for a hungry character that senses food"),
        Parameter("sated_above", 0.3, 0, 12, "Undigested food with which a hungry character eats no more"),
        pose("eat_rad", "Added to standing, with a hand at the mouth", neck_bend=14, shoulder_flex_r=42,
             shoulder_twist_r=22, elbow_r=122),
    ),
))  # fmt: skip
SIT = _declare(Behaviour(
    "sit", "sits down to rest", "sitting", standing_pose=True, added_pose="clutch_rad",
    parameters=(
        Parameter("sit_score", 0.0, 0, 2, "Score of sitting, for a tired character that senses a seat"),
        Parameter("tired_above", 0.3, 0, 1, "Fatigue above which it sits"),
        Parameter("rested_below", 0.15, 0, 1, "Fatigue below which it stands again"),
    ),
))  # fmt: skip
ESCAPE = _declare(Behaviour(
    "escape", "jumps clear", "getting away from what hurts",
    standing_pose=True, added_pose="stagger_rad", stepping=True, involuntary=True, looks_around=True,
))  # fmt: skip
ROLL_AWAY = _declare(Behaviour(
    "roll_away", "rolls away", "rolling away from what hurts",
    grounded=True, involuntary=True, looks_around=True, whole_body=True,
))  # fmt: skip
FLAIL = _declare(Behaviour(
    "flail", "flails", "on fire",
    standing_pose=True, stepping=True, involuntary=True, looks_around=True, whole_body=True,
))  # fmt: skip
REEL = _declare(Behaviour(
    "reel", "reels", "reeling",
    standing_pose=True, added_pose="clutch_rad", stepping=True, involuntary=True, clutches_on_foot=True,
))  # fmt: skip
FLEE = _declare(Behaviour(
    "flee", "flees", "running away",
    standing_pose=True, stepping=True, clutches_on_foot=True, looks_around=True,
))  # fmt: skip
COWER = _declare(Behaviour(
    "cower", "cowers", "cowering", standing_pose=True, added_pose="cower_rad", looks_around=True, whole_body=True,
    parameters=(
        pose("cower_rad", "Added to a crouch, with its arms round its head", neck_bend=22, shoulder_flex=118,
             shoulder_out=8, shoulder_twist=20, elbow=108),
    ),
))  # fmt: skip
FOLLOW_PULL = _declare(Behaviour(
    "follow_pull", "is pulled along", "being pulled along",
    standing_pose=True, stepping=True, involuntary=True,
))  # fmt: skip
STRUGGLE = _declare(Behaviour("struggle", "struggles", "struggling to get down", whole_body=True))
LINE_UP = _declare(Behaviour(
    "line_up", "steps into place", "stepping into place",
    standing_pose=True, minor=True, pursuing=True, transitional=True, stepping=True,
))  # fmt: skip
TAKE = _declare(Behaviour("take", "takes hold", "taking hold", pursuing=True, transitional=True, uses_hands=True))
DRAG = _declare(Behaviour(
    "drag", "drags another", "dragging someone",
    standing_pose=True, pursuing=True, stepping=True, looks_around=True,
))  # fmt: skip
HANG = _declare(Behaviour("hang", "hangs on", "hanging on", involuntary=True, whole_body=True))

BEHAVIOURS = tuple(each.name for each in BEHAVIOUR_TABLE)
BEHAVIOUR_COUNT = len(BEHAVIOURS)


def _column(name: str) -> NDArray[np.bool_]:
    """One property of every behaviour, as an array that a kernel can index."""
    return np.array([getattr(each, name) for each in BEHAVIOUR_TABLE], bool)


HAS_STANDING_POSE = _column("standing_pose")
IS_RESTING = _column("resting")
IS_INVOLUNTARY = _column("involuntary")
IS_SLACK = _column("slack")
IS_PURSUING = _column("pursuing")
IS_TRANSITIONAL = _column("transitional")
IS_SUFFERING = _column("suffering")
IS_GROUNDED = _column("grounded")
STAYS_ERECT = _column("stays_erect")
IS_STEPPING = _column("stepping")
CLUTCHES_ON_FOOT = _column("clutches_on_foot")
HAS_HANDS_ON_WOUND = _column("hands_on_wound")
USES_HANDS = _column("uses_hands")
WATCHES_THREAT = _column("watches_threat")
LOOKS_AROUND = _column("looks_around")
TAKES_WHOLE_BODY = _column("whole_body")
HAS_ADDED_POSE = _column("added_pose")
