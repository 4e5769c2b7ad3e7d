"""Training for the systems that the paper compares with."""
