"""Units that files state, and the factors to the ones used everywhere else."""

# Each key is lower case without spaces. Pressures become kPa; forces stay newtons.
SENSOR_UNITS: dict[str, tuple[str | None, float]] = {
    "kpa": ("kPa", 1.0),
    "pa": ("kPa", 0.001),
    "hpa": ("kPa", 0.1),
    "mpa": ("kPa", 1000.0),
    "mbar": ("kPa", 0.1),
    "bar": ("kPa", 100.0),
    "n/cm2": ("kPa", 10.0),
    "n/cm^2": ("kPa", 10.0),
    "kg/cm2": ("kPa", 98.0665),
    "mmhg": ("kPa", 0.133322),
    "psi": ("kPa", 6.894757),
    "n": ("N", 1.0),
    **dict.fromkeys(("", "raw", "a.u.", "au", "counts", "adc", "v", "mv", "%", "-"), (None, 1.0)),
}

SECONDS_PER = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "milliseconds"), 0.001),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), 60.0),
    **dict.fromkeys(("h", "hours"), 3600.0),
}
CM_PER = {"cm": 1.0, "см": 1.0, "m": 100.0, "mm": 0.1, "in": 2.54, "inch": 2.54, "inches": 2.54}
KG_PER = dict.fromkeys(("kg", "кг"), 1.0) | dict.fromkeys(("lb", "lbs", "pound", "pounds"), 0.45359237)
