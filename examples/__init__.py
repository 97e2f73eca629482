"""Example processes, with made-up data."""
