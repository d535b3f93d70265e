from contextlib import closing
from threading import Event

from lodur_harness.being.world import PixelWorld
from lodur_harness.server.protocol.chat import Say
from lodur_harness.server.protocol.shared import Scrub
from lodur_harness.voice import Endpoint
from voice.mock_model import words
from voice.visitor import PATIENCE_S, as_shown, until

KEY = "sk-made-up-0123456789"


def test_the_being_pays_for_its_words_and_its_save_holds_them_but_not_the_key(tmp_path, model):
    model.will_say("Good morning.", tokens=20)
    model.will_answer(500, {"error": f"Bad {KEY}"})
    model.will_stream(words("Late"), Event())
    with closing(PixelWorld(tmp_path, Endpoint(model.url, key=KEY, patience_s=PATIENCE_S))) as world:
        name, news = world.playback.life.character.name, world.join(1)

        def lines():
            news.extend(post.message for post in world.news())
            return as_shown(news, name)

        for text in ("Hello", f"Is it {KEY}?"):
            world.handle(1, Say(name, text))
            until(lambda: lines()[-1].is_finished)
        while world.playback.life.time < 3:
            world.step()
        assert world.playback.life.character.ledger.glucose.thought > 0

        finished = lines()
        world.handle(1, Say(name, "One more thing"))
        until(lambda: lines()[-1].text == "Late")
        world.handle(1, Scrub(1))
        until(model.was_hung_up_on.is_set)
        assert lines() == finished

    saved = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert b"Good morning." in saved
    assert KEY.encode() not in saved
    with closing(PixelWorld(tmp_path)) as world:
        assert [line.text for line in as_shown(world.join(1), name)] == [
            *(line.text for line in finished),
            "One more thing",
        ]
