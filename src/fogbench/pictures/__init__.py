"""Scenes as pixels. It imports only `core`, so both `report` and `adapters` may use it."""
