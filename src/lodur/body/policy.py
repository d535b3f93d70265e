"""A trained policy: an ONNX file that names the rig and the observations that it was trained for."""

import hashlib
import json
import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lodur.body.rig import Rig
from lodur.body.tracking.observation import LAYOUTS
from lodur.body.tracking.record import SKILLS, STEPS_PER_DECISION, WORKED
from lodur.core.model.anatomy import MUSCLES
from lodur.core.model.clock import STEPS_PER_SECOND

# Unless this is set before it loads, ONNX Runtime stores an id for the machine and reports its use to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

FORMAT_VERSION = 1
SHIPPED_FOLDER = Path(__file__).with_name("policies")
LARGEST_POLICY_BYTES = 32 * 2**20
INPUT, OUTPUT = "observations", "actions"


def description_of(skill: int) -> dict[str, str]:
    """The metadata of a new policy for this skill. An older one may list fewer observations."""
    rig = Rig()
    measures = [
        *([*segment.joint_in_parent, segment.mass_kg, *segment.shape.size] for segment in rig.segments),
        *([*joint.axis, *joint.range_rad, *joint.torque_nm] for joint in rig.joints),
    ]
    digest = hashlib.sha256(" ".join(f"{number + 0.0:.4f}" for row in measures for number in row).encode())
    facts = {
        "version": FORMAT_VERSION,
        "skill": SKILLS[skill],
        "rig": {"muscles": MUSCLES, "measures": digest.hexdigest()[:16]},
        "observations": LAYOUTS[skill],
        "actions": [MUSCLES[muscle] for muscle in WORKED[skill]],
        "decisions_a_second": STEPS_PER_SECOND // STEPS_PER_DECISION,
    }
    return {f"lodur.{name}": json.dumps(fact) for name, fact in facts.items()}


class Policy:
    """Reads the first rows of `observations`, and writes as many of `actions`, in place.

    `inputs` has a column for each of the policy's inputs, and three rows: where that lies in the skill's layout,
    and the least and the most that it is clipped to.
    """

    def __init__(self, file: Path, skill: int, capacity: int) -> None:
        try:
            status = file.stat()
            if status.st_size > LARGEST_POLICY_BYTES:
                raise ValueError(f"it is over {LARGEST_POLICY_BYTES >> 20} MB")
            self._session, self.inputs = _open(file, skill, status.st_mtime_ns)
        except (OSError, ValueError) as error:
            raise ValueError(f"The policy {file} cannot be used: {getattr(error, 'strerror', error)}.") from None
        self.observations = np.zeros((capacity, self.inputs.shape[1]), np.float32)
        self.actions = np.zeros((capacity, len(WORKED[skill])), np.float32)
        self._bindings: dict[int, Any] = {}

    def decide(self, count: int) -> None:
        self._session.run_with_iobinding(self._bindings.get(count) or self._bind(count))

    def _bind(self, count: int) -> Any:
        binding = self._bindings[count] = self._session.io_binding()
        for bind, name, array in zip(
            (binding.bind_input, binding.bind_output), (INPUT, OUTPUT), (self.observations, self.actions), strict=True
        ):
            bind(name, "cpu", 0, np.float32, (count, array.shape[1]), array.ctypes.data)
        return binding


@lru_cache(maxsize=16)
def _open(file: Path, skill: int, changed_at: int) -> tuple[Any, NDArray[np.float32]]:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    content = file.read_bytes()
    try:
        session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
    except Exception:  # its errors share no base class
        raise ValueError("it is not an ONNX model, or it is damaged") from None
    found = session.get_modelmeta().custom_metadata_map
    if "lodur.version" not in found:
        raise ValueError("it has no Lodur metadata, so `lodur train` did not make it")
    for key, wanted in description_of(skill).items():
        if key != "lodur.observations" and found.get(key) != wanted:
            what = key.removeprefix("lodur.").replace("_", " ")
            raise ValueError(f"it does not match this release's {SKILLS[skill]} policy in its {what}")
    columns = [LAYOUTS[skill].index(name) for name in observations_in(found, skill)]
    ends = [(end.name, end.type, end.shape[1:]) for end in (*session.get_inputs(), *session.get_outputs())]
    if ends != [(INPUT, "tensor(float)", [len(columns)]), (OUTPUT, "tensor(float)", [len(WORKED[skill])])]:
        raise ValueError("its inputs or outputs are not those that it lists in its observations and actions")
    return session, np.array([columns, *_limits_in(found, len(columns))], np.float32)


def observations_in(metadata: dict[str, str], skill: int) -> list[str]:
    """Inputs are matched by name, so a policy still runs after the layout has grown."""
    try:
        names = list(json.loads(metadata["lodur.observations"]))
    except (KeyError, TypeError, ValueError, RecursionError):
        raise ValueError("its metadata does not list its observations") from None
    if unknown := [name for name in names if name not in LAYOUTS[skill]]:
        raise ValueError(f"it reads the observation {unknown[0]!r:.80}, which this release does not have")
    return names


def _limits_in(metadata: dict[str, str], count: int) -> NDArray[np.float32]:
    """The caller clips to these, which is quicker than clipping inside the graph."""
    with suppress(KeyError, TypeError, ValueError, RecursionError):
        limits = np.array(json.loads(metadata["lodur.limits"]), np.float32)
        if limits.shape == (2, count) and (limits[0] <= limits[1]).all():
            return limits
    raise ValueError("its metadata lacks a least and a most value for each observation")
