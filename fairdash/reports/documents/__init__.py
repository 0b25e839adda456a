"""Reports that leave the dashboard: one structure (`parts`), three contents and four formats."""
