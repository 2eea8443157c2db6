"""Who needs attention, by stated rules. docs/findings.md gives each."""
