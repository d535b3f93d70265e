"""Times the sandbox's frame, with all that it does beside the stage."""

from lodur_harness.bench.figure import Figure
from lodur_harness.sandbox import measure_sandbox


def cost() -> list[Figure]:
    meaning = "Share of a core for the sandbox, 30 active puppets"
    return [Figure("sandbox_core_share", meaning, measure_sandbox(puppets=30).core_share, "", at_most=1)]
