"""Why there is a gap, and who else is affected."""
