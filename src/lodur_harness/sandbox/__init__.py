"""The sandbox: a 3D playground of puppets and objects, built on the library's public API."""

from lodur_harness.sandbox.bench import measure_sandbox
from lodur_harness.sandbox.physics.model import Room
from lodur_harness.sandbox.world import Sandbox

__all__ = ["Room", "Sandbox", "measure_sandbox"]
