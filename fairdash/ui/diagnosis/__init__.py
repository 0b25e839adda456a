"""The widgets of the pages that explain a gap."""
