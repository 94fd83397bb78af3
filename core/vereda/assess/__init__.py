"""How good a map is, and how much of each class it shows."""
