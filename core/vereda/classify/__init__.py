"""Training classifiers and making maps."""
