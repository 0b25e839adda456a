"""Short lessons on the real engine. Each file in `topics` is one lesson."""
