"""Counts forks, which is much cheaper than asking for the process ID at each small write."""

import os

ancestors = 0  # the forks that led to this process
total = 0  # those, and the ones that it made


def _count_in_parent() -> None:
    global total
    total += 1


def _count_in_child() -> None:
    global ancestors
    ancestors += 1


os.register_at_fork(before=_count_in_parent, after_in_child=_count_in_child)
