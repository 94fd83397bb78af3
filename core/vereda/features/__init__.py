"""Layers that help a classifier, and measures of how much they help."""
