"""Many runs of one scenario, over a grid of settings and seeds."""

from lodur_harness.sweep.grid import Grid
from lodur_harness.sweep.journal import Journal
from lodur_harness.sweep.playing import play_the_rest
from lodur_harness.sweep.plot import write_plot
from lodur_harness.sweep.summary import Point, summarise
from lodur_harness.sweep.tables import write_runs, write_summary

__all__ = ["Grid", "Journal", "Point", "play_the_rest", "summarise", "write_plot", "write_runs", "write_summary"]
