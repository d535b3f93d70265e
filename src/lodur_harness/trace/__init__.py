"""A run's outputs: its readings frame by frame, and its events in words."""

from lodur_harness.trace.plot import write_plot
from lodur_harness.trace.readings import Trace
from lodur_harness.trace.table import write_table

__all__ = ["Trace", "write_plot", "write_table"]
