"""A language model chooses what a being does, and the being's brain pays for each token in glucose."""

import argparse
import json
import os
from contextlib import nullcontext

import httpx

from lodur_harness.headless import ActionRefusedError, Being
from lodur_harness.voice import Endpoint

TURN_S = 5
ACTIONS = {  # a move goes to the next fruit on that side, or as far as a turn allows
    "walk left": lambda being: being.walk(-(being.surroundings.left.fruit or 160)),
    "walk right": lambda being: being.walk(being.surroundings.right.fruit or 160),
    "run left": lambda being: being.run(-(being.surroundings.left.fruit or 420)),
    "run right": lambda being: being.run(being.surroundings.right.fruit or 420),
    "eat": Being.eat,
    "sit": Being.sit,
}
RULES = f"""You are a small creature. Stay alive: eat fallen fruit, and keep out of deep water. Running and thinking
burn glucose. Answer in JSON, with a short "thought" and an "action". The actions are: {", ".join(ACTIONS)}."""
FIELDS = {"thought": {"type": "string", "maxLength": 100}, "action": {"type": "string", "enum": list(ACTIONS)}}
SCHEMA = {"type": "object", "properties": FIELDS, "required": list(FIELDS), "additionalProperties": False}
FORM = {"type": "json_schema", "json_schema": {"name": "turn", "schema": SCHEMA}}


def describe(being):
    me, near = being.character, being.surroundings
    facts = [f"Your glucose is {me.organs.brain.glucose:.2f}, and you are {'hungry' if me.hungry else 'not hungry'}."]
    facts += ["You cannot breathe here."] if me.airway_blocked else []
    facts += ["A fruit is in reach, so you can eat." if near.has_fruit_in_reach else "No fruit is in reach."]
    for way, side in (("left", near.left), ("right", near.right)):
        things = [f"{name} in {pixels} pixels" for name, pixels in side._asdict().items() if pixels is not None]
        facts.append(f"To your {way}: {', '.join(things).replace('_', ' ')}.")
    return " ".join(facts)


def take_turn(being, model, last_result):
    """Asks the model, pays for its answer, and acts on it. Returns what came of that."""
    messages = [{"role": "system", "content": RULES}, {"role": "user", "content": f"{last_result} {describe(being)}"}]
    body = {"model": model.model, "messages": messages, "response_format": FORM, "max_tokens": 1000}
    headers = {"Authorization": f"Bearer {model.key}"} if model.key else {}
    response = httpx.post(model.completions_url, json=body, headers=headers, timeout=120, trust_env=not model.is_local)
    reply = response.raise_for_status().json()
    text, tokens = reply["choices"][0]["message"]["content"] or "", reply["usage"]["completion_tokens"]
    try:
        answer = json.loads(text)
        thought, act = str(answer["thought"]), ACTIONS[answer["action"]]
    except (json.JSONDecodeError, KeyError, TypeError):
        being.think(tokens, text)
        return f"You spent {tokens} tokens, and named no action."
    being.think(tokens, thought)
    try:
        act(being)
    except ActionRefusedError as refusal:
        return f"You spent {tokens} tokens, and could not {answer['action']}: {refusal}"
    return f"You spent {tokens} tokens, and chose to {answer['action']}."


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("url", help="an OpenAI-compatible endpoint; its key, if any, is in $LODUR_CHAT_KEY")
parser.add_argument("--model", default="default", help="its name, if the endpoint has several")
parser.add_argument("--world", help="a world folder")
parser.add_argument("--seconds", type=float, default=600, help="of life, at most")
parser.add_argument("--watch", action="store_true", help="show the life on the page")
flags = parser.parse_args()
model = Endpoint(flags.url, flags.model, os.environ.get("LODUR_CHAT_KEY") or None)
being, result = Being(flags.world), "You are newly born."
with being.watch() if flags.watch else nullcontext() as address:
    print(f"Watch at {address}" if address else "Add --watch to see this on the page.", flush=True)
    while being.character.alive and being.age_s < flags.seconds:
        if being.character.conscious:
            print(f"{being.age_s:4.0f} s  {(result := take_turn(being, model, result))}", flush=True)
        being.advance(TURN_S)
    print(f"{being.character.cause_of_death or 'alive'}, thinking cost {being.character.ledger.glucose.thought:.4f}")
    if address:
        input("Press Enter to close the page.")
