"""A paired test in words, tables and pictures."""
