"""Long work in background processes."""
