"""How long work tells of its progress."""

from collections.abc import Callable

# Called with the share done (0 to 1) and what is happening. It may raise to cancel the work.
Progress = Callable[[float, str], None]
