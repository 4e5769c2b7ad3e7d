"""Make, check, sync and upgrade a project."""
