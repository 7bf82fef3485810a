"""An agent in a child process: its protocol, clock and limits."""
