"""Ways to close a gap, and what each of them costs."""
