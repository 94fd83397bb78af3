"""Reading users' files, and writing files that other programs open."""
