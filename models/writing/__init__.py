"""The parts that the abstractive systems share."""
