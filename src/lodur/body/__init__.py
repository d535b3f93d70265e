"""Layer 5, without an engine: the mannequin's measurements, and what turns targets into joint drives."""

from lodur.body.interface import Body, JointDrives
from lodur.body.ragdoll import PdRagdoll
from lodur.body.rig import Joint, Rig, Segment, Shape
from lodur.body.tracker import Tracker
from lodur.core.model.targets import Targets

__all__ = ["Body", "Joint", "JointDrives", "PdRagdoll", "Rig", "Segment", "Shape", "Targets", "Tracker"]
