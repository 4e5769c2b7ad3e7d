"""Layers, batches, devices, model folders, and the one training loop."""
