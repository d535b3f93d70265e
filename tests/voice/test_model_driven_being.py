"""The example in which a language model chooses a being's actions."""

import json
import re
import runpy

import httpx
import pytest
from playing import REPOSITORY

from voice.small_model import served

EXAMPLE = REPOSITORY / "examples" / "language_model.py"
KEY = "made-up-for-this-test"
GLUCOSE_A_TOKEN = 0.000105


@pytest.fixture
def live(monkeypatch):
    def run_example(url, *flags):
        monkeypatch.setenv("LODUR_CHAT_KEY", KEY)
        monkeypatch.setattr("sys.argv", [str(EXAMPLE), url, *flags])
        return runpy.run_path(str(EXAMPLE))["being"]

    return run_example


def will_reply(model, text, tokens=30):
    model.will_answer(200, {"choices": [{"message": {"content": text}}], "usage": {"completion_tokens": tokens}})


def will_choose(model, *actions):
    for action in actions:
        will_reply(model, json.dumps({"thought": f"I will {action}.", "action": action}))


def test_the_example_is_under_80_lines():
    assert len(EXAMPLE.read_text().splitlines()) < 80


def test_the_model_s_choices_are_carried_out_and_paid_for(model, live):
    will_choose(model, "sit", "eat", "run left", "eat", "sit")
    being = live(model.url, "--seconds", "25")
    told = [each.body["messages"][-1]["content"] for each in model.asked]
    assert re.search(r"To your left: fruit in \d+ pixels", told[1])
    assert "could not eat: Ask has no fruit in reach" in told[2]
    assert "A fruit is in reach" in told[3]
    assert being.character.ledger.glucose.intake == 1
    assert being.state == "sitting"
    assert (10, "Ask thinks for 30 tokens: “I will run left.”") in being.log
    assert being.character.ledger.glucose.thought == pytest.approx(150 * GLUCOSE_A_TOKEN)
    assert model.asked[0].headers["Authorization"] == f"Bearer {KEY}"


def test_an_answer_that_names_no_action_is_paid_for_all_the_same(model, live, capsys):
    answers = ["Hello!", '{"thought": "Cut o', '{"thought": "", "action": "fly"}', "[]", None]
    for answer in answers:
        will_reply(model, answer)
    being = live(model.url, "--seconds", "25")
    assert capsys.readouterr().out.count("named no action") == len(answers)
    assert being.character.ledger.glucose.thought == pytest.approx(150 * GLUCOSE_A_TOKEN)


def test_a_model_that_runs_into_the_pond_and_sits_there_drowns_its_being(model, live, capsys):
    will_choose(model, "run right", *["sit"] * 50)
    being = live(model.url)
    assert "suffocation" in capsys.readouterr().out
    assert "cannot breathe" in model.asked[-1].body["messages"][-1]["content"]
    assert len(model.asked) < being.age_s / 5 - 1  # it is not asked while the being is unconscious


@pytest.mark.slow
def test_a_real_model_drives_a_being_which_pays_for_each_token(tmp_path, live):
    with served(tmp_path, KEY) as url:
        being = live(url, "--seconds", "60")
        metrics = httpx.get(f"{url}/metrics", headers={"Authorization": f"Bearer {KEY}"}, trust_env=False).text
    print(*(f"{time:4.0f} s  {words}" for time, words in being.log), sep="\n")
    tokens = int(re.search(r"^llamacpp:tokens_predicted_total (\d+)", metrics, re.MULTILINE)[1])
    print(f"The server generated {tokens} tokens.")
    assert any("its program chose to" in words for _, words in being.log)
    assert being.character.ledger.glucose.thought == pytest.approx(tokens * GLUCOSE_A_TOKEN)
