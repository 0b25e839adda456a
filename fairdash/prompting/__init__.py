"""Collecting the answers of a paired test: cases, their variations, prompts, and whoever answers them."""
