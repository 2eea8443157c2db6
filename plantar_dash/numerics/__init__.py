"""What several analyses, and the intake, compute from arrays."""
