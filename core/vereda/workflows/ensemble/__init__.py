"""What the operations of the many-scenes workflow share."""
