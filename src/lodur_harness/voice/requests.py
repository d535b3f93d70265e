"""Passes a message's orders to the world, and words the outcome. Both voices use this."""

from collections.abc import Sequence
from typing import NamedTuple

from lodur_harness.voice.grammar import parse
from lodur_harness.voice.host import Host, Request, Verb


class _Wording(NamedTuple):
    example: str
    action: str  # follows "I will"; {side} is "left ", "right " or nothing
    takes_time: bool = False  # so an order that follows it in the same message would cut it short


_WORDINGS: dict[Verb, _Wording] = {
    "eat": _Wording("Eat", "eat"),
    "forage": _Wording("Find some fruit", "walk to the nearest fruit and eat it", True),
    "walk": _Wording("Go left", "go {side}", True),
    "run": _Wording("Run right", "run {side}", True),
    "sit": _Wording("Sit down", "sit down"),
    "stand": _Wording("Stand up", "stand up"),
    "stop": _Wording("Stop", "stop"),
    "raise_hand": _Wording("Raise your hand", "raise my {side}hand", True),
    "withdraw_hand": _Wording("Take your hand back", "take my {side}hand back", True),
    "hold_breath": _Wording("Hold your breath", "hold my breath", True),
    "breathe": _Wording("Breathe", "breathe"),
}
EXAMPLES = {verb: wording.example for verb, wording in _WORDINGS.items()}


class Outcome(NamedTuple):
    is_accepted: bool  # in whole or in part
    words: str  # the character's answer
    has_caveat: bool = True  # the answer is more than a yes


def attempt(host: Host, who: str, text: str) -> Outcome | None:
    """Carries out a message's orders until one fails or takes time. Returns None if it holds no order."""
    done: list[Request] = []
    sentences: list[str] = []
    for request in parse(text, who).orders:
        if request in done or (request == Request("eat") and Request("forage") in done):
            continue
        if request is None or request.verb not in host.verbs:
            sentences.append(_inability(request, host.verbs, is_first=not done))
            break
        if done and _WORDINGS[done[-1].verb].takes_time:
            sentences.append(f"I take one order at a time, so ask me again to {action(request)}.")
            break
        try:
            caveat = host.carry_out(who, request)
        except ValueError as refusal:
            sentences.append(f"I cannot {action(request) if done else 'do that'} now. {refusal}")
            break
        done.append(request)
        sentences += [caveat] if caveat else []
    if not done:
        return Outcome(False, sentences[0]) if sentences else None
    agreement = f"All right, I will {' and '.join(map(action, done))}."
    return Outcome(True, " ".join([agreement, *sentences]), has_caveat=bool(sentences))


def action(request: Request) -> str:
    """Returns the request as words that follow "I will"."""
    return _WORDINGS[request.verb].action.format(side=f"{request.side} " if request.side else "").strip()


def offers(verbs: Sequence[Verb]) -> str:
    return ", ".join(EXAMPLES[verb].lower() for verb in verbs)


def _inability(request: Request | None, verbs: Sequence[Verb], is_first: bool) -> str:
    if request:
        return f"I cannot {'do that' if is_first else action(request)} in this world."
    advice = f" You can say: {offers(verbs)}." if verbs else ""
    return f"I do not know how to do {'that' if is_first else 'the rest'}.{advice}"
