"""Drawing the lessons."""
