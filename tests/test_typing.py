"""What mypy catches, with the project's own settings."""

import subprocess
import sys
from pathlib import Path

MISTAKES = """
import lodur
from lodur.body.tracking.record import TrackedRow
from lodur.core.state.rows import Characters, SpeciesRow

def kernel(characters: Characters, params: SpeciesRow, body: TrackedRow, joe: lodur.Character) -> None:
    me = characters[0]
    me.pain = params.pain_fade_s * body.size + me.stimuli[0].importance
    me.pian = 1.0
    me.pain = params.pain_fades_s
    me.stimuli[0].kynd = body.skil
    me.conscious = 0.5
    joe.tune(reaction_s="slow")
"""


def test_a_misspelt_field_or_a_wrong_type_fails_the_check(tmp_path):
    (file := tmp_path / "mistakes.py").write_text(MISTAKES)
    command = [sys.executable, "-m", "mypy", file]
    said = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True).stdout
    lines = [int(line.split(":")[1]) for line in said.splitlines() if "mistakes.py" in line and ": error:" in line]
    assert lines == [9, 10, 11, 11, 12, 13], said
