"""What the abstractive systems share."""
