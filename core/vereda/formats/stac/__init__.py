"""Search STAC catalogues and fetch windows of their items, from listed hosts only."""
