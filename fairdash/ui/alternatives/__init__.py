"""The parts of the Alternatives page."""
