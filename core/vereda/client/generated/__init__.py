"""The whole API, route by route. `make generated` rewrites it."""
