"""What `latsum compare` reads: two systems' summaries, or their scores."""
