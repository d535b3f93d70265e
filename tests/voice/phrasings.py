"""Things that people might say, by what they mean. A language model wrote and labelled them all."""

from lodur_harness.voice import Request
from lodur_harness.voice.grammar import parse

# "talk" holds no order, and "unknown" is an order that no character knows. A side follows its verb.
PHRASINGS = {
    "eat": """Eat | Eat something, Pip | please eat | Have a snack | You should eat | Could you eat something?
        Time to eat! | Have some food | Go and eat | You look hungry. Eat up.""",
    "forage": """Walk to the nearest fruit and eat it | Find some food | Go get an apple | Eat a fruit | Forage
        Look for something to eat | Can you find some fruit? | Pick up the fruit and eat it | Find some fruit""",
    "walk": """Walk | Go! | Move forward | Keep walking | Take a few steps | Go for a walk | Crawl
        Can you move, please?""",
    "walk left": """Go left | Hey Pip, could you please walk to the left? | Head left | Can you move left?
        Take a step to your left | I want you to go left | Wait, go left | Left is safer, so walk left""",
    "walk right": "Go right | Move a bit to the right | Why don't you walk right? | Crawl to the right, Pip",
    "run": "Run right now | RUN!!! | Hurry up | Go for a jog | Run as fast as you can",
    "run right": "pip run right! | Sprint to the right | Would you run right for me?",
    "sit": """All right, sit down | Take a seat | Can you sit down? | Have a rest | Sit right there | Sit down, ☃
        Are you tired? Sit down. | Sit down if you like | Let's take a break""",
    "stand": "Stand up | Get up! | On your feet | Can you stand up? | Get back on your feet",
    "stop": """Stop | Don\u2019t move. | Wait | Wait! | Hold on | Stay where you are | Stop eating | That's enough
        Freeze | Can you stop? | Put your hand down | Stop what you are doing | No, stop! | Please wait here
        Wait, Pip""",
    "raise_hand": "Raise your hand | Hands up | Put your arm up | Could you lift a hand?",
    "raise_hand left": "raise your left hand | Put your left hand in the air",
    "withdraw_hand": """Take your hand out of the box | Pull your hand away | Remove your hand from the box
        Get your hand off the stove! | Take your hand back | Can you pull your hand out?""",
    "withdraw_hand right": "Take your right hand out",
    "hold_breath": "Hold your breath | stop breathing | Don't breathe | Hold your breath as long as you can",
    "breathe": "Breathe | Stop holding your breath | You can breathe now | Take a deep breath | Breathe out",
    "unknown": """Jump | go to sleep | Do not eat | Lie down | Pick up the box | Come here | Go to the tree | Turn left
        Please recite a poem | Can you dance for me? | If you are hungry, eat | Walk for ten seconds | Don't stop
        Give me your hand | Put your hand in the box | Stop bleeding | Eat when you are hungry | Go over there""",
    "talk": """Wait, are you hungry? | Can you move? | Can you breathe? | Can you walk and run? | Why did you stop?
        I like to run | Did you eat? | wait are you ok | Hold on, what happened? | Are you able to stand up?
        Can you walk, run and eat? | Do you want to sit down? | Tell me about your heart | How fast can you run?
        Would you like to eat? | I like to sit and eat | Can you still walk? | Is your hand in the box? | Hello
        Have you eaten? | What happens if you hold your breath? | Could you tell me your pulse? | Don't worry
        Thank you | Help | Wait. Does it hurt? | Should I stop? | Will you die? | Look, I am sorry | Take care""",
}


def misread(table):
    """Returns how many phrasings there are, and each whose first order is not as labelled."""
    rows = [(each.strip(), label) for label, texts in table.items() for each in texts.replace("\n", "|").split("|")]
    return len(rows), [(text, label, found) for text, label in rows if (found := _label(text)) != label]


def _label(text):
    match parse(text, "Pip").orders:
        case []:
            return "talk"
        case [Request(verb, side), *_]:
            return f"{verb} {side}" if side else verb
    return "unknown"
