"""Checks and runs processes: schedule, cache, and the worker behind the editor."""
