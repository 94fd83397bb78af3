"""One set of models on both SQLite and PostGIS."""
