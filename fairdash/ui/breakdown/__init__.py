"""The tabs that repeat the audit by segment, period and stage."""
