"""The core as a native library, for engines that cannot ship Python. `lodur export` is the command for it."""

from lodur.native.exporting import export
from lodur.native.loading import NativeCrowd

__all__ = ["NativeCrowd", "export"]
