"""Functions for workers to run. They import nothing slow."""

import os
import signal
import time
from itertools import count

CALLS = count(1)


def nap(seconds):
    time.sleep(seconds)
    return seconds


def introduce(_):
    return os.getpid(), next(CALLS), os.environ.get("OMP_NUM_THREADS"), os.environ.get("OPENBLAS_NUM_THREADS")


class OddError(Exception):
    """It cannot be unpickled, since it takes more arguments than it keeps."""

    def __init__(self, first, second):
        super().__init__(f"{first} {second}")


def raise_an_odd_error(_):
    raise OddError("true", "cause")


def die_once(marker):
    if not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return marker.name


def die_of_zero(number):
    return number or os.kill(os.getpid(), signal.SIGKILL)
