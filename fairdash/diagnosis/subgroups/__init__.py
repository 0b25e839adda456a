"""Rules of up to three conditions that pick out people who are treated worse."""
