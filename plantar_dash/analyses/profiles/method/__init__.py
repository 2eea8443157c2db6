"""From one foot's samples to a cohort's profiles."""
