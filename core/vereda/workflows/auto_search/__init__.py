"""Auto's candidates, their trial on the training samples, and the choice among them."""
