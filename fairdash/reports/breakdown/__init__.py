"""Segments, periods and stages in words and tables."""
