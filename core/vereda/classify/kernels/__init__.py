"""Compiled loops that call each other. Import them where they are used: numba loads slowly."""
