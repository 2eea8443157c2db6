"""Results as sentences, tables and exports."""
