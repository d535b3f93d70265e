"""The core as a native library, for engines that cannot ship Python. `lodur export` is its front door."""
