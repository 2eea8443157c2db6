"""The measures of one recording. docs/pressure.md defines them."""
