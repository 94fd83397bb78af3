"""Divide an image into segments, and describe and classify them as objects."""
