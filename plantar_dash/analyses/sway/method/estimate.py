"""How long clustering will take, to within about a factor of two. The rates come from benchmarks/sway.py."""

from collections.abc import Sequence

from plantar_dash.model.machine import THREADS

# Per cell of a warping table, on one core with 512-bit vectors.
CELL_S = 0.07e-9
CELL_VARIABLE_S = 0.033e-9
PATH_CELL_S = 0.17e-9
# Per K, over its ten starts.
PAM_S = 0.04
PAM_PAIR_S = 2e-7
DBA_ROUNDS = 400
DBA_REASSIGNMENTS = 200


def estimate_s(
    slots: int, samples: int, variables: int, methods: Sequence[str], ks: Sequence[int], *, matrix_known: bool
) -> float:
    pair_s = samples**2 * (CELL_S + variables * CELL_VARIABLE_S)
    work_s = 0.0 if matrix_known else slots * (slots + 16) / 2 * pair_s
    if "pam" in methods:
        work_s += len(ks) * (PAM_S + slots**2 * PAM_PAIR_S)
    if "dba" in methods:
        round_s = slots * variables * samples**2 * PATH_CELL_S
        work_s += len(ks) * DBA_ROUNDS * round_s + sum(ks) * DBA_REASSIGNMENTS * slots * pair_s
    return work_s / THREADS
