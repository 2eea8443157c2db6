"""From steps to models of the centre-of-pressure line."""
