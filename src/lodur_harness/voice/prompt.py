"""Builds a language model's prompt from the character's state, recent events and the conversation."""

from collections.abc import Sequence

import lodur
from lodur_harness.server.protocol.chat import ChatLine
from lodur_harness.voice import facts
from lodur_harness.voice.host import Situation
from lodur_harness.voice.requests import Outcome

MAX_MEMORIES = 8
MAX_CHARACTERS = 3000  # of conversation, so that all of it and the reply fit a context of 2,048 tokens


def prompt(
    character: lodur.Character, situation: Situation, lines: Sequence[ChatLine], outcome: Outcome | None
) -> list[dict[str, str]]:
    """Returns the messages of a chat completion request. `lines` ends with the message to answer."""
    readings = (facts.hunger, facts.heart, facts.breath, facts.pain, facts.wounds, facts.blood, facts.energy)
    state = [
        facts.identity(character, situation),
        facts.whereabouts(situation),
        *(reading(character) for reading in (*readings, facts.alarm, facts.warmth, facts.overall)),
    ]
    brief = [
        f"You are {character.name}, a creature with a living body in a small world. A visitor is talking to you. "
        "Answer in the first person, in one or two short sentences of plain text. Keep to the facts below, which "
        "replace anything that you said earlier. If they do not hold the answer, say that you do not know.",
        "",
        "Your body now, in your own words:",
        *state,
    ]
    if memories := facts.memories(character, situation, MAX_MEMORIES):
        brief += ["", "What has happened to you:", *memories]
    if outcome:
        verdict = "are doing it" if outcome.is_accepted else "are not doing it"
        brief += ["", f"The visitor has just asked you to do something, and you {verdict}. Tell them: {outcome.words}"]
    else:
        brief += ["", "Your words cannot move your body, so promise no action."]
    return [{"role": "system", "content": "\n".join(brief)}, *_turns(lines)]


def _turns(lines: Sequence[ChatLine]) -> list[dict[str, str]]:
    """Returns recent lines as alternating turns that start with the user's, as many chat templates require."""
    turns: list[dict[str, str]] = []
    room = MAX_CHARACTERS
    for line in reversed([each for each in lines if each.speaker != "note" and each.text]):
        room -= len(line.text)
        if room < 0:
            break
        role = "user" if line.speaker == "player" else "assistant"
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] = f"{line.text}\n{turns[-1]['content']}"
        else:
            turns.append({"role": role, "content": line.text})
    if turns[-1]["role"] == "assistant":
        turns.pop()
    return turns[::-1]
