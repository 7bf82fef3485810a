"""A student's `agent.pl` on SWI-Prolog."""
