"""The parts of the Language models page."""
