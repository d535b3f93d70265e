"""Builds the manual as a site: `make docs`. It needs no network, and no SAPIEN."""

import importlib
import inspect
import pkgutil
import re
import sys
import textwrap
from pathlib import Path
from types import GenericAlias
from typing import Any
from unittest.mock import MagicMock

import numpy.typing
from markdown_it import MarkdownIt
from sphinx.application import Sphinx

REPOSITORY = Path(__file__).parents[1]
sys.path.insert(0, str(REPOSITORY / "src"))

project = "Lodur"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
myst_heading_anchors = 4  # the anchors that a git host makes; a link to a missing one is a warning
highlight_language = "text"
smartquotes = False

html_theme = "furo"
html_title = "Lodur"
html_show_copyright = False
html_show_sourcelink = False

autodoc_default_options = {
    "members": True,
    "undoc-members": True,
    "inherited-members": "BaseException, Struct, dict, int, str, tuple",  # from every base but these
}
autodoc_member_order = "bysource"
add_module_names = False
python_maximum_signature_line_length = 90
toc_object_entries_show_parents = "hide"


class MockClass(type):
    """A class whose every attribute is another. Autodoc's own mocks cannot be put in a union of types."""

    def __getattr__(cls, name: str) -> "MockClass":
        if name.startswith("_"):
            raise AttributeError(name)
        return MockClass(name, (), {"__module__": "sapien"})

    def __call__(cls, *args: Any, **kwargs: Any) -> MagicMock:
        return MagicMock()


sys.modules["sapien"] = MockClass("sapien", (), {})  # SAPIEN has no wheel for ARM Linux
# Autodoc would spell out these aliases, at over 100 characters for each argument.
for alias in ("ArrayLike", "NDArray"):
    members = {"__module__": "numpy.typing", "__class_getitem__": classmethod(GenericAlias)}
    setattr(numpy.typing, alias, type(alias, (), members))


def front_page() -> str:
    """The README, with a sidebar that follows its tables of pages."""
    text = (REPOSITORY / "README.md").read_text("utf-8").replace("](docs/", "](")
    for group, rows in re.findall(r"^\| (\w+) \| Covers \|\n((?:\|.*\n)+)", text, re.MULTILINE):
        pages = "\n".join(re.findall(r"^\| \[.*?\]\((.*?)\.md\)", rows, re.MULTILINE))
        text += f"\n```{{toctree}}\n:caption: {group}\n:hidden:\n\n{pages}\n```\n"
    return text


def api_page(text: str) -> str:
    """Adds a section for each module in the page's table."""
    described: dict[object, str] = {}
    for name in re.findall(r"^\| `([\w.]+)` \|", text, re.MULTILINE):
        text = text.replace(f"| `{name}` |", f"| [`{name}`](#{name.replace('.', '')}) |")
        text += f"\n## `{name}`\n\n```{{eval-rst}}\n{module_entries(name, described)}\n```\n"
    return text


def module_entries(module_name: str, described: dict[object, str]) -> str:
    """Autodoc skips constants that are defined elsewhere, and refuses a class that two modules export."""
    module = importlib.import_module(module_name)
    entries = {}
    for name in getattr(module, "__all__", ()):
        value = getattr(module, name)
        if not (inspect.isclass(value) or inspect.isroutine(value)):
            entries[name] = f"``{textwrap.shorten(repr(value), 1500, placeholder=' ...')}``"
        elif value in described:
            entries[name] = f"The same as :py:obj:`{described[value]}`."
        else:
            described[value] = f"{module_name}.{name}"
    automodule = f".. automodule:: {module_name}\n   :exclude-members: {', '.join(entries)}\n"
    return automodule + "".join(f"\n.. py:data:: {name}\n\n   {entry}\n" for name, entry in entries.items())


def read_page(app: Sphinx, page: str, source: list[str]) -> None:
    if page == "index":
        source[0] = front_page()
    elif page == "reference/api":
        source[0] = api_page(source[0])
    # A Markdown file outside docs/ is no page of the site, so a link to it becomes a download.
    source[0] = re.sub(r"\]\((\.\./\.\./[^)#]*\.md)[^)]*\)", r"](path:\1)", source[0])


def field_comment(dotted_name: str) -> str:
    """The comment beside a field's declaration, which is where its unit is given."""
    owner, _, field = dotted_name.rpartition(".")
    declaration = re.compile(rf"^ +(?:self\.)?{field}(?::| =).*?  # (?!type:|noqa)(.*)", re.MULTILINE)
    for base in pkgutil.resolve_name(owner).__mro__:
        if base.__module__.startswith("lodur") and (found := declaration.search(inspect.getsource(base))):
            return found[1]
    return ""


def render_docstring(app: Sphinx, kind: str, name: str, value: Any, options: Any, lines: list[str]) -> None:
    """Docstrings are Markdown, which autodoc would read as reStructuredText."""
    text = "\n".join(lines).strip()
    if kind == "attribute" and (not text or text.startswith("Alias for field number")):
        text = field_comment(name)
    html = MarkdownIt("js-default").render(text).replace("<code>", '<code class="literal">')
    lines[:] = [".. raw:: html", "", *(f"   {line}" for line in html.splitlines()), ""] if text else []


def elide_defaults(
    app: Sphinx, kind: str, name: str, value: Any, options: Any, arguments: str | None, returns: str | None
) -> tuple[str, str | None] | None:
    """A default such as `<factory>` is not Python, and would leave its whole signature unformatted."""
    return (re.sub(r"<[^<>]*>", "...", arguments), returns) if arguments else None


def setup(app: Sphinx) -> None:
    app.connect("source-read", read_page)
    app.connect("autodoc-process-docstring", render_docstring)
    app.connect("autodoc-process-signature", elide_defaults)
