"""The parts of the Thresholds page."""
