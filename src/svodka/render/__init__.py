"""Writing digests and tables; a module for each format."""
