"""The words that kernels use, each by its index."""

BEHAVIOURS = (
    *("stand", "lie", "look", "hold", "reach", "writhe"),
    *("clutch", "curl_up", "roll_over", "crawl", "pass_out", "dead", "fall"),
    *("get_up", "walk", "limp", "hop", "stagger", "step_off", "back_away", "sag", "animate"),
)
STAND, LIE, LOOK, HOLD, REACH, WRITHE, CLUTCH, CURL_UP, ROLL_OVER, CRAWL, PASS_OUT, DEAD, FALL = range(13)
GET_UP, WALK, LIMP, HOP, STAGGER, STEP_OFF, BACK_AWAY, SAG, ANIMATE = range(FALL + 1, len(BEHAVIOURS))
BEHAVIOUR_COUNT = len(BEHAVIOURS)

NO_OBJECTIVE, WANT_HOLD, WANT_REACH, WANT_GO_TO = range(4)

# Least important first: a full event buffer drops from the front of this list.
EVENT_KINDS = (
    *("felt", "startle", "brace", "withdrawal", "behaviour", "arrived", "gave_up", "resolve_broke"),
    *("woke", "passed_out", "severed", "died"),
)
FELT, STARTLE, BRACE, WITHDRAWAL, BEHAVIOUR, ARRIVED, GAVE_UP, RESOLVE_BROKE = range(8)
WOKE, PASSED_OUT, SEVERED, DIED = range(8, 12)

# Every crowd's table of labels starts with these, so a kernel can name a cause by a constant.
WORDS = (
    *("", *BEHAVIOURS, "touch", "impact", "heat", "near", "pain", "go_to"),
    *("blood_loss", "suffocation", "starvation", "head_blow", "shock", "wound", "recovery"),
)
UNNAMED = 0
FIRST_BEHAVIOUR_WORD = 1
TOUCH, IMPACT, HEAT, NEAR, PAIN, GO_TO = range(1 + BEHAVIOUR_COUNT, 7 + BEHAVIOUR_COUNT)
BLOOD_LOSS, SUFFOCATION, STARVATION, HEAD_BLOW, SHOCK, WOUND, RECOVERY = range(GO_TO + 1, len(WORDS))
