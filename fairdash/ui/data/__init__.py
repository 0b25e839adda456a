"""The Data and model page's forms."""
