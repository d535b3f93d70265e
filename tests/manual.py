"""Where the manual's pages are."""

from playing import REPOSITORY

PAGES = {page.name: page for page in [REPOSITORY / "README.md", *REPOSITORY.glob("docs/**/*.md")]}
