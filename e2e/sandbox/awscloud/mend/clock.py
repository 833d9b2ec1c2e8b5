"""Changes that AWS makes by itself, some time after a call."""

import sched
from collections.abc import Callable

_scheduler = sched.scheduler()


def later(seconds: float, change: Callable[[], object]) -> None:
    _scheduler.enter(seconds, 0, change)


def catch_up() -> None:
    """Makes the changes that are due. Nobody can look between calls, so no thread is needed."""
    _scheduler.run(blocking=False)
