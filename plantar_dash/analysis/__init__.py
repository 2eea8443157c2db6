"""Arrays and frozen settings in, typed results out. No files, no Dash."""
