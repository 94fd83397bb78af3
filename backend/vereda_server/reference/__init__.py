"""Reference samples: their labels, who labels what, and the plans that estimate from them."""
