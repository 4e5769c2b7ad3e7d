"""What a stage is: its declarations, launch, scratch, shards and tables."""
