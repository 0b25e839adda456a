"""One lesson per file, as `LESSON`. The file's name is its address, with hyphens for underscores."""
