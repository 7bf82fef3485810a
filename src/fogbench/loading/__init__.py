"""From an agent's name, file, folder or zip to a player in this process."""
