"""Differences and outcomes, with the person as the unit. Statsmodels and SciPy are imported when a test is made.

Every function takes one row for each foot or recording, and says whose it is. None and NaN mean "not known".
"""
