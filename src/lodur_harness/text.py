"""Makes text from a stranger's file safe to print."""


def printable(text: str) -> str:
    """The text with a space for each control character, which a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
