"""Tells the orders in a message from its questions and remarks."""

import re
from typing import Literal, NamedTuple

from lodur_harness.voice.host import Request, Verb

_SIDE = r"(left |right )?"
_HAND = rf"(your |a |one |that |the |an )?{_SIDE}(hand|arm)"
_FOOD = r"(a |an |the |some |that |your )?(nearest |closest |fallen |ripe |piece of )?(fruit|apple|food)s?"
_FRUIT = _FOOD.replace("|food", "")
_PLACE = r"( (from|under|by|near|off) the tree)?"
_THING = r"( (?!in\b|inside\b)(of |from )?(the |that |this )?\w+( plate| pad| box)?)?"
_MOVING = r"(moving|walking|running|crawling|going|sprinting|jogging)"
# A whole clause must match, so that "why did you stop" and "go to sleep" move nobody.
_ORDERS: dict[Verb, str] = {
    "forage": (
        rf"((walk|go|run|head|move|get)( over)? (to|towards?|for)|find|fetch|get|grab|pick( up)?|(look|search) for)"
        rf"( yourself)? ({_FOOD}|something to eat)( to eat)?{_PLACE}"
        rf"|(eat|have) {_FRUIT}{_PLACE}|forage( for food)?"
    ),
    "eat": (
        r"eat( something| up| it| this| that| more| (some |your |this |the )?(food|dinner|lunch|breakfast))?"
        r"|(have|take|grab|eat) (a |some |another )?(bite|snack|meal|food|helping|dinner|lunch|breakfast|something)"
        r"( to eat)?|feed( yourself)?|(start|keep) eating|(tuck|dig) in"
    ),
    "walk": (
        r"walk|move|crawl|go|head|step|stroll|march|shuffle|wander|come|off you go|move (along|on)"
        r"|(go for|take) a (walk|stroll)|take (a|a few|some) steps?"
        r"|(start|keep|keep on|get|carry on|continue) (walking|moving|going|crawling)"
    ),
    "run": (
        r"run( for (it|your life))?|sprint|jog|dash|race|hurry( up)?|go for a (run|jog)"
        r"|(start|keep|keep on) (running|jogging)"
    ),
    "sit": (
        r"sit( down| back down| yourself down)?( on the (ground|floor|grass))?|(have|take) a (seat|rest|break)"
        r"|rest|be seated|get some rest|down you go"
    ),
    "stand": (
        r"stand( up| back up)?( straight)?|get( back)? up|up you get|rise|stop sitting"
        r"|((get|stand) )?(back |up )?(on|to) your feet"
    ),
    "stop": (
        rf"(stop|quit)( that| it| everything| eating| thinking| {_MOVING}| doing that| what (youre|you are) doing)?"
        r"|halt|freeze|relax|enough|thats enough|cut it out|hold it|(wait|hold on|hang on)( up)?"
        r"|(stop|stay|wait|stand) where you are|stay( put)?|(stand|stay|keep|hold|be) still"
        r"|(dont|do not) (move( a muscle)?|walk|run|go( anywhere)?)( any (more|further)| anymore)?"
        rf"|(lower|put down|drop) {_HAND}s?|(put )?{_HAND}s? (back )?down"
    ),
    "raise_hand": (
        rf"((raise|lift|(put|hold|lift|stick) up) {_HAND}( up)?|((put|hold|stick) )?{_HAND}s? (up|in the air))"
        r"( high| (above|over) your head)?"
    ),
    "withdraw_hand": (
        rf"((take|pull|get|move|draw|bring) )?{_HAND}s? (back out|out|back|away|off){_THING}"
        rf"|(remove|withdraw|(take|pull) (out|back|away)) {_HAND}s?{_THING}|(take|pull|get) it out{_THING}"
    ),
    "hold_breath": (
        r"hold (your|that) breath( in)?|(stop|quit) breathing|(dont|do not) breathe"
        r"|(take a (deep )?breath|breathe in) and hold it"
    ),
    "breathe": (
        r"breathe( in| out| normally| deeply)?|take a (deep )?breath|(start|keep|resume) breathing|inhale|exhale"
        r"|(stop|quit) holding (your breath|it)|(dont|do not) hold your breath|let your breath (out|go)"
    ),
}
_FILLER = r"(now|ok|okay|hey|hi|hello|oh|so|well|just|then|and|but|also|first|next|quick|quickly|slowly|alright|no)"
_ASKING = (
    r"(please|pls|kindly|lets|i (want|need|would like|order|beg) you to|id like you to|youd better|(its )?time to|"
    r"you (really )?(should|must|need to|have to|ought to|had better|may|can(?=.* now$))|"
    r"why (dont you|not)|how about you|(will|would|wont) you)"
)
_ABLE = r"(can|could) you"
# No phrase here or in _AFTER may be made of two others, or a long message takes exponential time to match.
_BEFORE = rf"(({_FILLER}|{_ASKING}|{_ABLE}|try( to)?|go( ahead)?|maybe|all right|come on) )*"
_WAY = (
    r"(over |off |f[au]rther )?((to|towards?) (the |your )?)?(left|right)(wards?| side)?"
    r"|forwards?|(straight )?ahead|straight on"
)
_AFTER = (
    rf"( (please|pls|now|then|again|for me|for now|(for )?(a|one) (little )?(while|bit|moment|minute|second|sec)"
    rf"|a little|more|there|here|fast|quickly|slowly|immediately|at once|instead|thanks|ok|okay|(will|would) you"
    rf"|(for )?as (long|fast|high) as you can|if you (can|please|would|like)|{_WAY}))*"
)
# "Can you move?" asks about the body, and "Can you move left?" asks for a move.
_ABILITY = (
    rf"({_FILLER} )*{_ABLE} (still |even )?(move|walk|run|crawl|stand|eat|breathe( normally)?|hold your breath)"
    r"( your (legs?|feet|arms|hands|body))?"
    r"( now| again| yet| there| here| ok| okay| fast| at all| if you (had|\w+ed).*)?"
)
_QUESTION = (
    r"(who|whos|what|whats|when|where|wheres|why|how|hows|which|am|is|isnt|are|arent|was|were|does|did|has|"
    r"(do|dont|have|havent) (you|i|we|they)|can|cant|could|should|shall|(will|would) (i|it|that)|"
    r"would you (like|rather|want|say|be|ever)|will you (be|die|ever|live|survive|starve))\b"
)
_INTERJECTION = r"(wait|hold on|hang on)( up| a (minute|moment|second|sec))?|look|listen|come on|go on|go ahead"
_TALK = (
    r"(tell|say|describe|explain|talk|report|answer|remind|let me|help|thank|get well|take care|hang in|"
    r"\w+ (is|was|are|has|seems|hurts)\b|look at you$|"
    r"have a (nice|good)|(dont|do not) (worry|be|die)|(show|give) me your (?!hand|arm|leg|foot|left|right))"
)
# An order that starts with one of these, and matches nothing above, is one that no character knows.
_OTHER_ACTIONS = (
    r"(attack|back|be|bend|bite|blink|bow|break|bring|build|calm|carry|catch|chase|clap|climb|close|come|cover|crawl|"
    r"cross|crouch|cry|dance|die|dig|dive|do|dont|drag|draw|drink|drop|duck|eat|face|fall|feed|fetch|fight|find|flee|"
    r"fly|follow|get|give|go|grab|head|heal|hide|hit|hold|hop|hug|jog|jump|keep|kick|kill|kneel|laugh|lay|lean|leave|"
    r"let|lie|lift|look|lower|make|move|never|nod|open|pick|play|point|press|pull|punch|push|put|raise|reach|remove|"
    r"rest|roll|run|scream|shake|shoot|shut|sing|sit|sleep|slow|smile|speed|spin|sprint|squat|stand|start|stay|step|"
    r"stick|stop|stretch|swim|take|think|throw|touch|turn|use|wait|wake|walk|wave)\b"
)
_CONDITION = (
    r"(if|unless|when|whenever|once|after|before|as soon as|in (a|\d+))\b(?! you (can|please|would|dont mind)$)"
)
_JOINING = r" (?:and then|and|then) "
_SIDED: tuple[Verb, ...] = ("walk", "run", "raise_hand", "withdraw_hand")
_SIDE_ALONE = r"((to|towards?) )?(the |your )?(left|right)( one| hand| arm| side)?( please| instead)?"
_CORRECTION = r"(no|no wait|wait no|actually|i meant?|sorry)"
# The first item of a list of verbs, as in "I can walk, run and sit", or its last, as in "walk, sit, or run".
_LISTING = r"((i|we|you|they|he|she) (can|cant|could|(like|love|used) to)|or) (?P<verb>\w+)"

_GERUND = r"(?:^|(?<=you )|(?<=now ))(try|mind|how about) (\w{2,}?)ing\b"
_STEMS = {"sitt": "sit", "runn": "run", "stopp": "stop", "gett": "get", "putt": "put", "jogg": "jog"} | {
    verb[:-1]: verb for verb in ("move", "take", "raise", "breathe", "have")
}


class Parsed(NamedTuple):
    orders: list[Request | None]  # None is an order that no character knows
    talk: list[str]  # the other clauses


def parse(text: str, name: str = "") -> Parsed:
    parsed = Parsed([], [])
    sentences = [(_clauses(words, plain(name)), "?" in end) for words, end in re.findall(r"([^.;!?\n]+)([.!?]*)", text)]
    said = [clause for clauses, _ in sentences for clause in clauses if not re.fullmatch(_BEFORE, f"{clause} ")]
    is_correcting = False
    for clauses, has_question_mark in sentences:
        # "Run? Are you mad?" only repeats a word.
        is_echo = has_question_mark and len(said) > 1 and " ".join(clauses).isalpha()
        is_list = any((found := re.fullmatch(_LISTING, each)) and _known(found["verb"]) for each in clauses)
        is_in_question = False
        is_conditional = any(re.match(_CONDITION, clause) for clause in clauses)
        for clause in clauses:
            if parsed.orders and re.fullmatch(_CORRECTION, clause):
                is_correcting = True
                continue
            # "Wait" is an order only when nothing else is said.
            if set(said) - {clause} and re.fullmatch(rf"({_FILLER} )*({_INTERJECTION})", clause):
                continue
            is_in_question |= has_question_mark and is_question(clause)
            is_mention = is_echo or (is_list and re.fullmatch(r"(and )?\w+( and \w+)?", clause))
            orders: list[Request | None]
            if is_mention or (is_in_question and not re.match(_ASKING, clause)):
                orders = []
            elif not has_question_mark and (turned := _with_side(parsed.orders, clause, is_correcting)):
                orders = [turned]
                is_correcting = True
            else:
                orders = _orders(clause, has_question_mark)
            if orders and is_correcting and parsed.orders[-1] != Request("stop"):
                parsed.orders.pop()
            is_correcting = False
            parsed.orders.extend([None] if orders and is_conditional else orders)
            if not orders:
                parsed.talk.append(clause)
    return parsed


def plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", re.sub(r"['\u2019]", "", text.casefold())))


def _clauses(sentence: str, name: str) -> list[str]:
    sentence = re.sub(r",\s*(?=please\W*$)", " ", sentence, flags=re.IGNORECASE)
    clauses = (re.sub(r"\bright (now|away)\b", "now", plain(each)) for each in re.split(r"[,:\u2014]| - ", sentence))
    clauses = (re.sub(r"^(\w+)( \1)+$", r"\1", each) for each in clauses)  # "stop stop stop"
    # "Would you mind sitting down?" is read as "would you please sit down".
    clauses = (re.sub(_GERUND, lambda found: f"please {_STEMS.get(found[2], found[2])}", each) for each in clauses)
    unaddressed = rf"^({_FILLER} )*{re.escape(name)}\b ?| {re.escape(name)}(?=( please| now)?$)" if name else "^$"
    # A name that is itself an order, such as "Rest", is left in.
    return [each for clause in clauses if (each := clause if _known(clause) else re.sub(unaddressed, "", clause))]


def is_question(clause: str) -> bool:
    clause = re.sub(rf"^(({_FILLER}|{_INTERJECTION}) )*", "", clause)
    if re.fullmatch(rf"{_ABILITY}( (and|or) .*)?", clause):
        return True
    return bool(re.match(_QUESTION, clause)) and not re.match(rf"({_ABLE}|why dont you|why not|how about you) ", clause)


def _orders(clause: str, has_question_mark: bool) -> list[Request | None]:
    """Returns a clause's orders. There are none unless it starts with one, as "I like to sit and eat" does not."""
    if is_question(clause):
        return []
    if request := _known(clause):
        return [request]
    first, *others = re.split(_JOINING, clause)
    # "Go" is the order in "go left and sit", and only leads up to it in "go and sit".
    if not _known(first) or re.fullmatch(_BEFORE, f"{first} "):
        first, *others = re.split(_JOINING, re.sub(f"^{_BEFORE}", "", clause))
    if not _known(first):
        is_asked = re.match(rf"({_FILLER} )*(?!you can|you may){_ASKING} ", clause)
        is_bare = not has_question_mark or re.search(_ABLE, clause)
        if re.match(_TALK, first) or not (is_asked or (is_bare and re.match(_BEFORE + _OTHER_ACTIONS, clause))):
            return []
    return [_known(first), *(order for each in others for order in _orders(each, has_question_mark))]


def _with_side(orders: list[Request | None], clause: str, is_correcting: bool) -> Request | None:
    """Returns the last order with the side that a clause adds, as in "walk, to the left" or "go left, no, right"."""
    last = orders[-1] if orders else None
    if last and last.verb in _SIDED and (is_correcting or not last.side) and re.fullmatch(_SIDE_ALONE, clause):
        return last._replace(side=_side(clause))
    return None


def _known(clause: str) -> Request | None:
    for verb, pattern in _ORDERS.items():
        if re.fullmatch(f"{_BEFORE}({pattern}){_AFTER}", clause):
            side = _side(clause) if verb in _SIDED else None
            # A character cannot tell where "here" is, and "head" or "step" alone is a noun.
            is_vague = (
                verb in ("walk", "run") and not side and re.search(r"\b(t?here\b|(come|head|step|race)$)", clause)
            )
            return None if is_vague else Request(verb, side)
    return None


def _side(clause: str) -> Literal["left", "right"] | None:
    words = re.sub(r"all right|right (t?here|ahead)", "", clause)
    return "left" if "left" in words else "right" if re.search(r"\bright", words) else None
