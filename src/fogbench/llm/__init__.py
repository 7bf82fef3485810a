"""Language models: the client that agents get, the referee's side of it, and the agent `llm`."""
