"""Splitting a gap among its causes."""
