"""Bias benchmarks and probes for language and translation models."""
