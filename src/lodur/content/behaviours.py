"""What an object can do. Each behaviour is a few numbers, so a new object is content and needs no code."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from lodur.content.values import Name, Point, Share

Celsius: TypeAlias = Annotated[float, Meta(ge=-200, le=2000)]
Reach: TypeAlias = Annotated[float, Meta(ge=0.01, le=100)]  # metres
Period: TypeAlias = Annotated[float, Meta(ge=0.1, le=3600)]  # seconds
Speed: TypeAlias = Annotated[float, Meta(ge=0, le=50)]  # metres a second
Treatment: TypeAlias = Literal["tourniquet", "painkiller", "adrenaline", "blood", "heal", "food"]


class _Behaviour(Struct, frozen=True, tag_field="does", tag=str.lower):
    pass


class Heats(_Behaviour, frozen=True):
    """While it is on, its active parts are at this temperature. From 200 °C they light what touches them."""

    celsius: Celsius = 200.0


class Burns(_Behaviour, frozen=True):
    """It catches fire from flames, hot things and blasts, and passes the fire on."""

    lit: bool = False  # whether it starts alight
    seconds: Period | None = 25.0  # how long it burns; None is for ever
    catch_s: Period = 1.0  # how long it takes to catch fire from another's flames
    reach: Reach = 0.35  # how far its flames reach beyond its sides
    celsius: Celsius = 450.0  # less than a real flame, since its glow is reckoned as that of a solid


class Douses(_Behaviour, frozen=True):
    """While it is on, it wets everything in reach. Wet things do not burn or heat, and they carry a shock."""

    reach: Reach = 1.5
    bursts: bool = False  # it douses once, when it hits something, and is then gone


class Cuts(_Behaviour, frozen=True):
    """Its active parts wound what they strike, the deeper the faster. They cut ropes too."""

    severity: Share = 0.6
    sever_speed: Speed = 5.0  # the speed from which it severs a limb


class Launches(_Behaviour, frozen=True):
    """While it is on, it throws another kind of object. It takes back its oldest to keep within `most`."""

    kind: Name = "Ball"
    every_s: Period = 2.0
    speed: Speed = 9.0
    muzzle: Point = (0.5, 0.0, 1.0)
    direction: Point = (1.0, 0.0, 0.3)
    scatter: Share = 0.0  # radians either way
    most: Annotated[int, Meta(ge=1, le=16)] = 4


class Explodes(_Behaviour, frozen=True):
    """Its fuse is lit by hand or by fire, and put out by water. A shot, a shock or a blast sets it off."""

    fuse_s: Period = 3.0
    reach: Reach = 4.0
    impulse: Annotated[float, Meta(ge=0, le=5000)] = 700.0  # N s on each square metre, at the centre


class Shocks(_Behaviour, frozen=True):
    """While it is on, it shocks whoever touches it, or is wet along with it."""

    intensity: Share = 0.8
    every_s: Period = 0.8


class Sounds(_Behaviour, frozen=True):
    """While it is on, everyone in reach hears it, the fainter the farther."""

    stimulus: Literal["gunshot", "explosion", "scream"] = "gunshot"
    every_s: Period = 4.0
    reach: Reach = 12.0


class Treats(_Behaviour, frozen=True):
    """It is used up on the first puppet that it touches and can help."""

    treatment: Treatment = "heal"
    amount: Share = 1.0  # the share of a full dose, a full helping or two litres


class Lures(_Behaviour, frozen=True):
    """While it is on, puppets in reach that want nothing else want to go to it, or to put a hand on it."""

    objective: Literal["go_to", "reach"] = "go_to"
    pull: Share = 1.0
    reach: Reach = 30.0
    point: Point = (0.0, 0.0, 0.0)
    only_bleeding: bool = False  # the unhurt take no notice of it


class Lifts(_Behaviour, frozen=True):
    """It holds itself level, and goes up and down from where it is put. Switched off, it stays at its next stop."""

    height: Reach = 2.0  # from the lower stop to the upper
    speed: Annotated[float, Meta(ge=0.05, le=3)] = 0.6  # metres a second, half way between the stops
    wait_s: Period = 4.0  # at each stop


class Fits(_Behaviour, frozen=True):
    """Placed on a puppet, it goes into a hand, with its origin in the palm. Only its active parts have flames."""


class Shoots(_Behaviour, frozen=True):
    """Whoever holds it aims its +x at the nearest puppet that stands, and fires while it is on. It starts off."""

    severity: Share = 0.5
    every_s: Period = 1.5
    reach: Reach = 30.0
    muzzle: Point = (0.2, 0.0, 0.0)


Behaviour: TypeAlias = (
    Heats | Burns | Douses | Cuts | Launches | Explodes | Shocks | Sounds | Treats | Lures | Lifts | Fits | Shoots
)
