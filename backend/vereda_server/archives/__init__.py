"""A project as one zip file, which another server imports."""
