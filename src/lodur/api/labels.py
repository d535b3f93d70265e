"""Text by number, since records hold no strings."""

from collections.abc import Callable, Iterable

from lodur.core.model.causes import WORDS

MOST_KEPT = 65_536
SWEEP_EVERY = 4096


class Labels:
    """Names of characters, causes and sources. One that nothing mentions any more is forgotten."""

    def __init__(self, mentioned: Callable[[], Iterable[int]]) -> None:
        self._mentioned = mentioned
        self.load(list(WORDS), [], 0)

    def load(self, texts: list[str | None], kept: list[int], added: int) -> None:
        self.texts, self.kept, self.added = texts, set(kept), added
        self._numbers = {text: number for number, text in enumerate(texts) if text is not None}
        self._free = [number for number in reversed(range(len(texts))) if texts[number] is None]

    def number(self, text: str) -> int:
        if text in self._numbers:
            return self._numbers[text]
        self.added += 1
        if self._free:
            self.texts[number := self._free.pop()] = text
        else:
            number = len(self.texts)
            self.texts.append(text)
        self._numbers[text] = number
        return number

    def keep(self, text: str) -> int:
        """A number that stays good for as long as the crowd lasts."""
        if len(self.kept) >= MOST_KEPT and self._numbers.get(text) not in self.kept:
            raise ValueError(f"A crowd can number at most {MOST_KEPT} sources.")
        self.kept.add(number := self.number(text))
        return number

    def sweep_if_due(self) -> None:
        """Call this before taking new numbers, never between taking one and storing it."""
        if self.added >= SWEEP_EVERY:
            live = {*range(len(WORDS)), *self.kept, *self._mentioned()}
            self.load([text if at in live else None for at, text in enumerate(self.texts)], [*self.kept], 0)
