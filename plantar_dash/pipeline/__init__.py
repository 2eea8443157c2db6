"""Work on a study: intake, corrections, erasure, choosing a cohort and running an analysis."""
