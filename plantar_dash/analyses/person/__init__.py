"""One participant: their visits, load and footwear, and their report."""
