"""Set-up: from what the user stated to complete settings, or to the questions that are still open."""
