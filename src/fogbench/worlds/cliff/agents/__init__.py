"""The built-in agents of CliffCircular."""
