"""The views of a ranking."""
