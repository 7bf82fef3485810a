"""The built-in agents of Wumpus World."""
