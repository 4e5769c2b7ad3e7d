"""Processes that take shards and training from Luigi's scheduler, here or on other machines."""
