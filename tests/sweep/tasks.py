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


def die_once(marker):
    if not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return marker.name


def die_of_zero(number):
    return number or os.kill(os.getpid(), signal.SIGKILL)
