"""The search for a less discriminatory alternative to the system in use."""
