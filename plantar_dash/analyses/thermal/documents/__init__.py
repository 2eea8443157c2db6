"""What is said of this analysis: sentences, tables and sections."""
