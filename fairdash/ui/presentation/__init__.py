"""The presentation: a short sequence for a meeting, with no sidebar."""
