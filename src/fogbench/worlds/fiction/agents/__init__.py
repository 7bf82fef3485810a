"""The built-in agents of interactive fiction, and the parts of `llm`."""
