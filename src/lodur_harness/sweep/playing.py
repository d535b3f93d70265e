"""Plays the runs that a journal lacks."""

from collections.abc import Callable

from lodur.training.workers import WorkerLostError, Workers
from lodur_harness.sweep.journal import Journal
from lodur_harness.sweep.trial import Outcome, fingerprint, play, warm_up


def play_the_rest(journal: Journal, workers: Workers, after_each: Callable[[Outcome], None]) -> None:
    trials = journal.unfinished()
    if not trials:
        return
    try:
        theirs = workers.on_each_machine(warm_up, trials[0])
    except Exception as error:
        last_line = str(error).strip().splitlines()[-1:]
        raise ValueError(f"A machine cannot run Lodur. Is it installed on each? {' '.join(last_line)}") from error
    if set(theirs) != {fingerprint(trials[0].host)}:
        raise ValueError("The cluster has a different Lodur or MuJoCo from this machine. Install the same on each.")
    for index, result in workers.as_completed(play, trials):
        outcome = Outcome({}, error=str(result)) if isinstance(result, WorkerLostError) else result
        journal.record(trials[index], outcome)
        after_each(outcome)
