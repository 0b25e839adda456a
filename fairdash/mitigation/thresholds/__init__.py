"""Choosing thresholds: what decisions are worth, the best ones under a criterion, and who pays for them."""
