"""Building blocks for pages: forms, tables, the job panel and the frame round an analysis."""
