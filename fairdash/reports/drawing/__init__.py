"""The drawing code that the dashboard and the explorer file share."""
