"""Sandboxes on Linux: a fork server, a supervisor for each agent, and the kernel's guards."""
