"""The functions behind the public Python interface."""
