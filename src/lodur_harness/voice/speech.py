"""Separates what a model says from what it thinks, when both come in one text with tags between them."""

import re

_OPENING = ("<think>", "<thinking>", "<thought>", "<reasoning>", "[THINK]")
_CLOSING = tuple(f"{tag[0]}/{tag[1:]}" for tag in _OPENING)
_TAG = re.compile(f"({'|'.join(map(re.escape, _OPENING + _CLOSING))})")
_STARTS = {tag[:length] for tag in _OPENING + _CLOSING for length in range(1, len(tag))}


class Speech:
    """Some chat templates put the opening tag in the prompt, so that the text starts in mid-thought.

    Only the closing tag shows that. With `may_start_in_thought`, text is held back until that tag or the end.
    """

    def __init__(self, may_start_in_thought: bool = False) -> None:
        self.has_thought = False
        self.started_in_thought = False
        self._may_start_in_thought = may_start_in_thought
        self._is_in_thought = False
        self._said = ""
        self._partial_tag = ""

    @property
    def text(self) -> str:
        return "" if self._may_start_in_thought and not self.has_thought else self._said.strip()

    def take(self, piece: str) -> None:
        """Parses the next piece of text, which may end within a tag."""
        text = self._partial_tag + piece
        self._partial_tag = max((start for start in _STARTS if text.endswith(start)), key=len, default="")
        for part in _TAG.split(text.removesuffix(self._partial_tag)):
            if part in _CLOSING and not self.has_thought:
                self._said = ""
                self.started_in_thought = True
            if part in _OPENING + _CLOSING:
                self.has_thought = True
                self._is_in_thought = part in _OPENING
            elif not self._is_in_thought:
                self._said += part

    def end(self) -> None:
        """Releases the text that was held back as speech. Call it when the model stops by itself."""
        self._said += "" if self._is_in_thought else self._partial_tag
        self._may_start_in_thought = False
        self._partial_tag = ""
