"""Bias benchmarks for language and translation models."""
