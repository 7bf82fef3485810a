"""Marking an agent's five procedures: situations to put them in, and judges of their answers."""
