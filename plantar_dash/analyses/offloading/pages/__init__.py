"""The Fitting tab of a participant's page."""
