"""The physics engines for training: many single-puppet worlds, in MuJoCo or in a faster SIMD approximation of it."""
