"""Recipes for whole jobs."""
