"""The REST API, the database and the file store."""
