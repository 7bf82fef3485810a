"""Checking that a submission loads, plays and follows the assignment's rules."""
