"""How much of this computer one piece of work may take."""

import os

# A container or `taskset` may allow fewer cores than the computer has.
THREADS = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
