"""Submissions in; checks, a tournament, standings and marks out."""
