"""A trial of quiet standing, on an even clock and on the body's axes."""
