"""Checks a student's own iteration against the equations. Start reading at `check.py`."""
