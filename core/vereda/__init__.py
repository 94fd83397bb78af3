"""Land-cover classification: the science, usable with no server."""
