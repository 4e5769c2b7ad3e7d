"""Read a project's results: as they are now, or at any commit or experiment."""
