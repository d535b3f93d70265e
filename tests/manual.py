"""Where the manual's pages are."""

from pathlib import Path

REPOSITORY = Path(__file__).parents[1]
PAGES = {page.name: page for page in [REPOSITORY / "README.md", *REPOSITORY.glob("docs/**/*.md")]}
