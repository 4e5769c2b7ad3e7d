"""From a corpus to sentences and their labels."""
