"""Files, folders and Python values to articles; one module for each format."""
