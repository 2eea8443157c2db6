"""Building blocks for commands: their options, their reply and the files that they read and write."""
