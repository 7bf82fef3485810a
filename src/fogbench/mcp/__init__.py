"""A world as tools of the Model Context Protocol, so that any MCP client can play it."""
