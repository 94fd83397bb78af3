"""Time every registered operation through Python, the command line and REST."""
