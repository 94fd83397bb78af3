"""Readers of the formats that samples come in. `vereda.formats.vectors` is the way in."""
