"""The page of differences."""
