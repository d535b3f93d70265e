"""One tab's view of a sandbox, driven by commands alone."""

import msgspec
import numpy as np

import lodur
from lodur.content import ContentStore
from lodur_harness.sandbox import Room, Sandbox
from lodur_harness.server.protocol import Message
from lodur_harness.server.protocol.scene import Frame, Placed
from lodur_harness.server.protocol.shared import Clock, Notice, Timeline
from lodur_harness.server.protocol.tools import Drag, Grab, Place, Release, Spot, Strike

SMALL = Room(puppets=4, objects=18, links=3)
YARD_ROOM = Room(puppets=8, objects=24, links=4)
TAB = 1
_FROM_THE_WIRE = msgspec.json.Decoder(Message)


class Player:
    def __init__(self, folder, level="Open ground", room=None):
        self.room = room = room or (YARD_ROOM if level in (None, "The yard") else SMALL)
        self.store = ContentStore(folder)
        self.world = Sandbox(self.store, level, room)
        self.heard, self.timeline = [], []
        self._hear(self.world.join(TAB))

    def tries(self, command):
        """Returns the notices that it brought."""
        before = len(self.heard)
        self.world.handle(TAB, command)
        self._listen()
        return [each for each in self.heard[before:] if isinstance(each, Notice)]

    def do(self, *commands):
        for command in commands:
            assert [each.text for each in self.tries(command) if each.level != "info"] == []

    def refusal(self, command):
        (notice,) = self.tries(command)
        assert notice.level == "warning"
        return notice.text

    def wait(self, seconds):
        for _ in range(round(seconds * 60)):
            self.world.step()
        self._listen()

    def puppet(self, x=0.0, y=0.0, z=0.0, sort="Ordinary", **options):
        self.do(Place("puppet", sort, (x, y, z), **options))
        return self.world.simulation.crowd[self.last(Placed).name]

    def thing(self, kind, x=0.0, y=0.0, z=0.0, **options):
        self.do(Place("object", kind, (float(x), float(y), z), **options))
        return self.last(Placed).name

    def strike(self, tool, name, region=None, strength=0.5):
        self.do(Strike(tool, self.spot(name, region), (-1.0, 0.0, 0.0), strength))

    def throw(self, name, velocity):
        self.do(Grab(self.spot(name)), Release(velocity))

    def carry(self, name, region, to, seconds):
        self.do(Grab(self.spot(name, region)), Drag(to))
        self.wait(seconds)

    def spot(self, name, region=None):
        return Spot(tuple(self.where(name, region).tolist()), name, region)

    def where(self, name, region=None):
        each = self.drawn(name)
        poses = np.frombuffer(each.poses if region else each.pose, "<f4").reshape(-1, 7)
        return poses[getattr(each, "regions", lodur.REGIONS).index(region) if region else 0, :3].astype(float)

    def drawn(self, name):
        frame = self.frame
        return next((each for each in (*frame.puppets, *frame.objects, *frame.limbs) if each.name == name), None)

    def view(self, kind):
        for _ in range(6):
            for post in self.world.view():
                if isinstance(post.message, kind):
                    return _FROM_THE_WIRE.decode(msgspec.json.encode(post.message))
        return None

    @property
    def frame(self):
        return self.view(Frame)

    @property
    def clock(self):
        return self.view(Clock)

    def last(self, kind):
        return next(each for each in reversed(self.heard) if isinstance(each, kind))

    def happened(self, **wanted):
        return [each for each in self.timeline if all(getattr(each, key) == value for key, value in wanted.items())]

    def _listen(self):
        self._hear(post.message for post in self.world.news() if post.tab in (None, TAB))

    def _hear(self, messages):
        for message in messages:
            self.heard.append(_FROM_THE_WIRE.decode(msgspec.json.encode(message)))
            if isinstance(message, Timeline):
                self.timeline = ([] if message.replaces else self.timeline) + message.happenings
