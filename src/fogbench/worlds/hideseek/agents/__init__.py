"""The built-in agents of hide and seek. Each plays both roles."""
