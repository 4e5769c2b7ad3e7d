"""The Luigi tasks, and the DVC project that tracks them."""
