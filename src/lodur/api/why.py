"""A character's reasons, for people to read."""

from dataclasses import dataclass

from lodur.core.model.anatomy import REGIONS
from lodur.core.model.behaviours import BEHAVIOURS
from lodur.jit import Record

PARTS = ("arm_l", "arm_r", "leg_l", "leg_r", "head", "trunk")


@dataclass(frozen=True)
class Why:
    """What each layer holds right now. Print it, or read its fields."""

    behaviour: str
    scores: dict[str, float]  # by behaviour
    weights: dict[str, float]
    gains: dict[str, float]  # of withdrawal by region, then "startle" and "brace": 0 held down .. 1 free
    reflexes: dict[str, float]  # how far each is showing: withdrawal by part, then "startle" and "brace"
    urges: dict[str, float]  # to withdraw, by region
    threat: float
    will: float
    will_spent: float
    habituation: float
    fear: float = 0.0
    panic: float = 0.0  # by how much its fear exceeds its courage, 0..1
    danger_ahead: float = 0.0  # the will that it takes to cross the heat on its route
    dares: bool = False  # whether it has that will

    def __str__(self) -> str:
        ranked = sorted(self.scores, key=lambda name: (-self.weights[name], -self.scores[name]))
        held = [f"{name} {gain:.2f}" for name, gain in self.gains.items() if gain < 1]
        lines = [
            f"{'behaviour':<12}score  weight",
            *(f"{name:<12}{self.scores[name]:5.2f}  {self.weights[name]:6.2f}" for name in ranked),
            f"will {self.will:.2f}, {self.will_spent:.0%} spent; threat {self.threat:.2f}",
            f"reflex gains: {', '.join(held) or 'all 1.00 (free)'}",
            f"urges to withdraw: {_listed(self.urges)}",
            f"reflexes showing: {_listed(self.reflexes)}",
        ]
        if self.fear >= 0.005:
            lines.append(
                f"fear {self.fear:.2f}: " + (f"panic {self.panic:.2f}" if self.panic else "it keeps its nerve")
            )
        if self.danger_ahead:
            weighing = f"takes will {self.danger_ahead:.2f}, and it has {self.will * (1 - self.will_spent):.2f}"
            lines.append(f"the heat in its way {weighing}: it {'crosses' if self.dares else 'will not cross'}")
        return "\n".join(lines)


def explain(me: Record) -> Why:
    def named(names: tuple[str, ...], field: str) -> dict[str, float]:
        return dict(zip(names, me[field].tolist(), strict=True))

    def of(**fields: str) -> dict[str, float]:
        return {name: float(me[field]) for name, field in fields.items()}

    return Why(
        behaviour=BEHAVIOURS[me["heaviest"]],
        scores=named(BEHAVIOURS, "score"),
        weights=named(BEHAVIOURS, "weight"),
        gains=named(REGIONS, "withdrawal_gain") | of(startle="startle_gain", brace="brace_gain"),
        reflexes=named(PARTS, "withdrawal_weight") | of(startle="startle_size", brace="brace_weight"),
        urges=named(REGIONS, "urge"),
        **of(threat="threat", will="will", will_spent="will_spent", habituation="habituation"),
        **of(fear="fear", panic="panic", danger_ahead="danger_ahead"),
        dares=bool(me["is_daring"] and me["danger_ahead"]),
    )


def _listed(values: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in values.items() if value > 0) or "none"
