"""What a world, an agent and an episode are. Nothing here knows any one world."""
