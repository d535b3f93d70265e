"""The page's types come from the protocol."""

import re
import subprocess
import sys
from typing import Literal, get_args

import pytest
from msgspec import Struct

from lodur_harness.server import protocol, typescript


class Leaf(Struct):
    colour: Literal["red", "green"] = "red"


class Plant(Struct, tag=True):
    at: tuple[float, float]
    depth: int = 1


class Garden(Struct, tag=True):
    """All that grows."""

    leaves: list[Leaf | None]
    heights: dict[str, float]
    picture: bytes = b""


def test_a_default_is_optional_in_a_command_and_always_there_in_a_message():
    text = " ".join(typescript.declarations(Plant, Garden).split())
    assert 'export interface Plant { type: "Plant"; at: [number, number]; depth?: number; }' in text
    assert '/** All that grows. */ export interface Garden { type: "Garden"; leaves: (Leaf | null)[];' in text
    assert "heights: Record<string, number>; picture: string; }" in text
    assert 'export interface Leaf { colour: "green" | "red"; }' in text


def test_a_type_that_it_cannot_spell_stops_the_build():
    with pytest.raises(TypeError, match="cannot carry"):
        typescript.declarations(Plant, set[int])


def test_the_whole_protocol_is_written(tmp_path):
    subprocess.run([sys.executable, "-m", typescript.__name__, tmp_path / "types.ts"], check=True)
    text = (tmp_path / "types.ts").read_text(encoding="utf-8")
    assert text == typescript.declarations(protocol.Command, protocol.Message)
    assert all(f'type: "{each.__name__}";' in text for each in get_args(protocol.Command | protocol.Message))


def test_the_page_imports_only_types_from_the_generated_file_so_that_a_build_can_do_without_it():
    sources = [path.read_text("utf-8") for path in typescript.DEFAULT_FILE.parent.rglob("*.ts*")]
    imports = [each for text in sources for each in re.findall(r'^(?:import|export) [^;]*/protocol\.gen";', text, re.M)]
    assert imports
    assert [each for each in imports if not each.startswith("import type ")] == []
