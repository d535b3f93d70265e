"""Finds a simple request in a message, and passes it to the world. Both voices use this."""

import re
from typing import Literal, NamedTuple

from lodur_harness.voice.host import Host, Request, Verb


class _Wording(NamedTuple):
    example: str
    pattern: str
    action: str  # follows "I will"


_WORDINGS: dict[Verb, _Wording] = {
    "eat": _Wording("Eat", r"eat( something| up| (some |your )?food)?|have (a|some) (bite|snack|meal|food)", "eat"),
    "walk": _Wording("Go left", r"walk|move|crawl|go|(go for|take) a walk|start walking", "go"),
    "run": _Wording("Run right", r"run|sprint|jog|hurry( up)?|go for a run|start running", "run"),
    "sit": _Wording("Sit down", r"sit( down)?|(have|take) a (seat|rest|break)|rest", "sit down"),
    "stand": _Wording("Stand up", r"stand( up)?|get up", "stand up"),
    "stop": _Wording(
        "Stop",
        r"stop( that| it| moving| walking| running| crawling)?|halt|wait|relax|stay|(stand|stay|keep|hold) still"
        r"|(dont|do not) (move|walk|run|go)|(lower|put down) your (left |right )?(hand|arm)",
        "stop",
    ),
    "raise_hand": _Wording(
        "Raise your hand",
        r"(raise|lift|put up) (your|a|one) (left |right )?(hand|arm)|put your (left |right )?(hand|arm) up",
        "raise my hand",
    ),
    "hold_breath": _Wording("Hold your breath", r"hold your breath|(stop breathing|dont breathe)", "hold my breath"),
    "breathe": _Wording("Breathe", r"breathe( again)?|take a (deep )?breath|stop holding your breath", "breathe"),
}
EXAMPLES = {verb: wording.example for verb, wording in _WORDINGS.items()}

# A whole clause must be the request, so that "why did you stop" and "go to sleep" move nobody.
_BEFORE = r"((please|now|ok|okay|hey|just|then|go|lets|try to|i (want|need) you to|(can|could|will|would) you) )*"
_WAY = r"(to |to the |to your )?(left|right)|forwards?|ahead"
_AFTER = rf"( (please|now|for me|for a (while|bit)|a (little|bit)|there|here|fast|slowly|{_WAY}))*"
_QUESTION = "can you breathe"


class Outcome(NamedTuple):
    is_accepted: bool
    words: str  # the character's answer


def understand(text: str, name: str = "") -> Request | None:
    for clause in re.split(r"[.,;:!?\n]| and ", plain(text)):
        clause = " ".join(clause.split()).removeprefix(f"{plain(name)} ").removesuffix(f" {plain(name)}")
        for verb, wording in _WORDINGS.items():
            if re.fullmatch(f"{_BEFORE}({wording.pattern}){_AFTER}", clause) and not clause.startswith(_QUESTION):
                return Request(verb, _side(clause) if verb in ("walk", "run", "raise_hand") else None)
    return None


def attempt(host: Host, who: str, text: str) -> Outcome | None:
    """Carries out the request in a message, and returns the outcome. Returns None if there is no request."""
    request = understand(text, who)
    if request is None:
        return None
    if request.verb not in host.verbs:
        return Outcome(False, "I cannot do that in this world.")
    try:
        host.carry_out(who, request)
    except ValueError as refusal:
        return Outcome(False, f"I cannot do that now. {refusal}")
    action = _WORDINGS[request.verb].action
    if request.side:
        action = f"raise my {request.side} hand" if request.verb == "raise_hand" else f"{action} {request.side}"
    return Outcome(True, f"All right, I will {action}.")


def plain(text: str) -> str:
    return re.sub(r"['\u2019]", "", text.casefold()).replace("right now", "now")


def _side(clause: str) -> Literal["left", "right"] | None:
    words = clause.split()
    return "left" if "left" in words else "right" if "right" in words else None
