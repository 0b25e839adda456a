"""Measure, explain and reduce gaps between groups in a model's decisions."""
