"""The audit repeated by segment, period and stage."""
