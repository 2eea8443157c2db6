"""The version of each analysis's method."""

# Raise a number whenever a change alters that analysis's answer for some recording. Stored results then show as out
# of date, and neither they nor cached features are used again. Formats 1 and 2 stored results of version 1.
METHOD_VERSIONS = {
    "profiles": 2,
    "methods": 2,
    "groups": 2,
    "sensors": 1,
    "gait": 1,
    "thermal": 2,
    "warming": 1,
    "sway": 1,
    "sway distances": 1,
}
