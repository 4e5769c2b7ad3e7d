"""From a model, or a rule, to each document's summary."""
