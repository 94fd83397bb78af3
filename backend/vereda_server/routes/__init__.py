"""A router for each resource. Routes check nothing themselves: `access` does."""
