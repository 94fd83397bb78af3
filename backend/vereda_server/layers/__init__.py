"""Scenes and results as map tiles."""
