"""Building blocks of the Python API. Each analysis adds its own function, in the `api.py` of its folder."""
