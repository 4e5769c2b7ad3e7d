"""EXPECT: forecast the words of a person's summary, then pick sentences to match."""
