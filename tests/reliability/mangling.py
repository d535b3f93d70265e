"""Strategies that take a good input and make one part of it wrong."""

import copy

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

ODD_NUMBERS = [-1, -2, 0, 1, 2, 12, 16, 33, 129, 70_000, 2**31, 2**63 - 1, -(2**63)]
ODD_FLOATS = [float("nan"), float("inf"), -float("inf"), 1e300, -1e17, 1e17, 1e9, -1.0, 0.0, 0.5, 1e-320]
odd_values = st.sampled_from([*ODD_NUMBERS, *ODD_FLOATS, None, True, "", "x", "\x1b[2J", "9" * 5000, [], [[]], {}])


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )


@st.composite
def with_one_value_wrong(draw, tree):
    """Of nested lists and dicts: one part is replaced, dropped or doubled."""
    root = holder = [copy.deepcopy(tree)]
    key = 0
    while isinstance(holder[key], list | dict) and holder[key] and (holder is root or draw(st.integers(0, 9)) < 9):
        holder = holder[key]
        key = draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
    how = draw(st.sampled_from(["replace"] * 4 + ["drop", "double"]))
    if how == "drop" and holder is not root:
        del holder[key]
    elif how == "double" and isinstance(holder, list):
        holder.insert(key, holder[key])
    else:
        holder[key] = draw(odd_values)
    return root[0]


@st.composite
def with_bytes_wrong(draw, content):
    start = draw(st.integers(0, len(content) - 1))
    end = start + draw(st.sampled_from([0, 1, 1, 4, len(content)]))
    return content[:start] + draw(st.binary(max_size=4)) + content[end:]
