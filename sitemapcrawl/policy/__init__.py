"""Decisions, as functions over values. Time is an argument."""
