"""The bin, and the freeing of disk space."""
