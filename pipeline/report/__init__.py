"""What the `report` stage writes, and what `latsum show` prints."""
