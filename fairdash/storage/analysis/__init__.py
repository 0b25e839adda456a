"""The saved analysis, and the part of one that a demo's address carries."""
