"""Finding soles in a thermogram, and standing them upright."""
