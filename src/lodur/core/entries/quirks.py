"""A character's quirks: a few numbers from the crowd's seed and its name, which keep a crowd out of step."""

from lodur.core.state.records import QUIRK_COUNT
from lodur.core.state.rows import Characters
from lodur.jit import entry, kernel
from lodur.jit.signatures import Bytes1

_MASK = 2**32 - 1


@entry
def draw_quirks(characters: Characters, slot: int, seed: int, name: Bytes1) -> None:
    """`name` is in UTF-8. Who else is in the crowd makes no difference."""
    state = _mix(_mix(seed & _MASK) ^ (seed >> 32))
    for index in range(len(name)):
        state = _mix(state ^ int(name[index]))
    for index in range(QUIRK_COUNT):
        characters[slot].quirks[index] = _mix((state + index + 1) & _MASK) / (_MASK + 1.0)


@kernel
def _mix(word: int) -> int:
    """A 32-bit xorshift-multiply hash. Its products fit in 64 bits, so it is the same compiled and uncompiled."""
    for _ in range(2):
        word = ((word ^ (word >> 16)) * 0x45D9F3B + 1) & _MASK
    return word ^ (word >> 16)
