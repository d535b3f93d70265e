"""Every host binding runs the tests in this folder. Set LODUR_ALL_CASES=1 to give a slow one every case too."""

import os
from importlib.util import find_spec
from itertools import product

import pytest
from hosts.on_mujoco import MujocoWorld
from hosts.on_toy import ToyWorld

HOSTS = [MujocoWorld]
if find_spec("sapien"):  # conftest.py reports its absence
    from hosts.on_physx import PhysxWorld

    HOSTS.append(PhysxWorld)
each_host_name = pytest.mark.parametrize("host", [each.name for each in HOSTS])  # as `lodur run --host` takes it
HOSTS.append(ToyWorld)


def takes_all(host):
    return host.is_quick or bool(os.environ.get("LODUR_ALL_CASES"))


def each_host(few=None, needs_contacts=True, **choices):
    """Pass a test `host`, a kind of `World`, with each combination of the choices. A slow host gets `few` of them."""
    cases, runs = list(product(*choices.values())), []
    for host in (each for each in HOSTS if each.has_contacts or not needs_contacts):
        count = len(cases) if few is None or takes_all(host) else few
        spread = [round(index * (len(cases) - 1) / max(count - 1, 1)) for index in range(count)]
        runs += [pytest.param(host, *cases[at], id="-".join(map(str, (host.name, *cases[at])))) for at in spread]
    return pytest.mark.parametrize(["host", *choices], runs)
