"""From summaries to scores and the report."""
