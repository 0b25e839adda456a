"""The page of paired tests."""
