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
        Can you move, please? | Walk ahead""",
    "walk left": """Go left | Hey Pip, could you please walk to the left? | Head left | Can you move left?
        Take a step to your left | I want you to go left | Wait, go left | Left is safer, so walk left""",
    "walk right": "Go right | Move a bit to the right | Why don't you walk right? | Crawl to the right, Pip",
    "run": "Run right now | RUN!!! | Hurry up | Go for a jog | Run as fast as you can",
    "run right": "pip run right! | Sprint to the right | Would you run right for me?",
    "sit": """All right, sit down | Take a seat | Can you sit down? | Have a rest | Sit right there | Sit down, ☃
        Are you tired? Sit down. | Sit down if you like | Let's take a break""",
    "stand": "Stand up | Get up! | Come on, stand up | On your feet | Can you stand up? | Get back on your feet",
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
MORE_PHRASINGS = {
    "eat": "You really need to eat | Here, have a bite | Dig in! | Pip, eat your dinner | Would you please eat now",
    "forage": """Go and find something to eat | Head over to the apple and eat it | Get yourself some fruit
        Eat the closest fruit | Go pick an apple from the tree""",
    "walk": "Start walking, please | Off you go | Move along | Get moving!",
    "walk left": "walk left pls | Could you step to the left a little? | Shuffle left | Move over to the left side",
    "walk right": "Now go to your right | Keep going right | I'd like you to walk right",
    "run": "Run for your life! | Quick, run! | Start running",
    "run left": "Dash left | Run to the left as fast as you can",
    "sit": """Why not sit down for a bit? | Sit on the ground | Please have a seat | Rest for a while
        Would you mind sitting down?""",
    "stand": "Up you get | Stand up straight | OK, you can stand up now | Pip, get up please",
    "stop": """Stop right there! | Stop it, Pip | Hold still | Whoa, stop | Quit running | Don't go any further
        Please, just stop | Wait a second""",
    "raise_hand": "Put your hand up, please | Lift your arm | Raise a hand above your head",
    "raise_hand right": "Can you raise your right arm?",
    "withdraw_hand": """Get your hand out of there! | Pull your arm back | Take your hand off the hot plate
        Take it out | Move your hand away from the fire""",
    "hold_breath": "Try holding your breath | Hold your breath for me | Now stop breathing",
    "breathe": "Breathe, Pip, breathe! | Start breathing again | You may breathe | Don't hold your breath",
    "unknown": """Climb the tree | Swim across the pond | Do a backflip | Follow me | Wave at me | Go home
        Close your eyes | When you get there, sit down | Kick the ball, please | Don't sit down""",
    "talk": """Hang on, are you bleeding? | Can you still breathe? | Could you run if you had to? | Why won't you move?
        Are you going to stop? | Where did you go? | You walk funny | Running is good for you | Do you ever sit?
        Is it time to eat? | Can you feel your hand? | Can you see the fruit? | I told you to stop | Wait, what?
        Good, you stopped | Can you stand? | What do you eat? | Rest is important | Sorry I made you run
        How long can you hold your breath? | Look at you! | Let me know if it hurts | Can you hear me? | Hungry?
        Can you move your legs? | You can run fast""",
}
# Written after the grammar, to measure it, so no test asserts them. Run this file for the score.
HELD_OUT = {
    "eat": """Go on, eat | Eat a little something | Please have some lunch | You must eat now | Try eating something
        Finish your meal""",
    "forage": """Could you go and get some fruit? | Walk over to that apple, then eat it | Search for food
        Go forage | Find the nearest apple and have it""",
    "walk": "Let's go | Walk on | Take a step forward | Go straight ahead | Walk around a bit",
    "walk left": "Pip, move left | Will you go to the left? | Two steps to the left | Walk slowly to your left",
    "walk right": "Head right, please | ok now walk right | Try going right | Scoot right",
    "run": "Run, Pip! | Can you please run? | Faster! | Time to run",
    "run right": "Jog to the right | Run right as fast as you can",
    "sit": "Sit | You should sit down | Take a rest, Pip | How about sitting down? | Sit down and relax",
    "stand": "Stand back up | Come on, get up | Would you stand up for me? | Time to get up",
    "stop": """STOP | Halt! | Stop moving, please | Stay here | Do not move | That's far enough | Could you stop now?
        Lower your arm | Stop doing that""",
    "raise_hand": "Hand up! | Please lift up your arm | Stick your hand in the air",
    "raise_hand left": "Now raise your left arm",
    "withdraw_hand": """Pull your hand out now | Take your arm out of that box | Hands off!
        You can take your hand out now | Withdraw your hand""",
    "hold_breath": "Could you hold your breath, please? | Hold your breath for a bit | Take a deep breath and hold it",
    "breathe": "Okay, breathe now | Breathe normally | Let your breath out | Get some air",
    "unknown": """Throw the ball | Go to the pond | Roll over | Could you jump? | Touch your toes
        Run away from the fire | Drink some water | Sit on the crate | Once you have eaten, run
        Kneel | Never eat again""",
    "talk": """Wait, does that hurt? | Can you run? | Can you even stand? | Why are you sitting? | Did you stop eating?
        Are you holding your breath? | I wish you would sit | Do you like to run? | Where is the nearest fruit?
        What is in the box? | You stopped | Walking must be hard | Should you eat? | Hold on, who are you?
        Is it hard to breathe? | Can you tell me what happened? | Nice run! | Go figure | Can't you move?
        When will you stand up? | I am going to eat | How does your hand feel? | Hi there | Can you crawl?
        Would you rather sit or stand? | Thanks for stopping | Have you been running? | You are moving slowly""",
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


if __name__ == "__main__":
    count, wrong = misread(HELD_OUT)
    print(*wrong, f"{count - len(wrong)} of {count} held-out phrasings are read as labelled.", sep="\n")
