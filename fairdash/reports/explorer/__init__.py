"""The explorer: one HTML file in which anyone can try thresholds, offline."""
