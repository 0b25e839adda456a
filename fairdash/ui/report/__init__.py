"""The Report page: previews, downloads, and saving and opening an analysis."""
