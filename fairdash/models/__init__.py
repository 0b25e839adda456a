"""Built-in and loaded models: anything in, scores out."""
