"""Editing, importing and freezing samples."""
