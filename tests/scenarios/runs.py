"""Plays a scenario to its end."""

from lodur_harness.scenarios import start


def play(name, seed=1, host="mujoco", **settings):
    return start(name, seed, settings, host=host).play()
