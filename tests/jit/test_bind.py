import numba
import numpy as np
import pytest

from lodur.jit import bind
from lodur.jit.kernels import COMPILED
from lodur.mujoco.integrator import _limit_spins

pytestmark = pytest.mark.skipif(not COMPILED, reason="Uncompiled kernels have no types")


def arguments():
    no_ties = np.zeros(0, np.uint8), *np.zeros((3, 0), np.int32)
    return np.zeros((1, 2), np.int64), np.ones((1, 3)), *no_ties, np.zeros(6)


def test_binding_again_to_arrays_of_a_known_layout_types_none_of_them(monkeypatch):
    bind(_limit_spins, *arguments())
    monkeypatch.setattr(numba, "typeof", None)
    assert bind(_limit_spins, *arguments())(1.0) == 0


@pytest.mark.parametrize("wrong", [np.zeros(6, np.float32), np.zeros((6, 1)), np.frombuffer(bytes(48))])
def test_an_array_of_another_type_is_refused_after_a_right_one(wrong):
    bind(_limit_spins, *arguments())
    with pytest.raises(TypeError, match="_limit_spins takes"):
        bind(_limit_spins, *arguments()[:-1], wrong)
