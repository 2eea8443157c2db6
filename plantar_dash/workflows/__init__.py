"""A study, settings and a progress callback in; a stored result out."""
