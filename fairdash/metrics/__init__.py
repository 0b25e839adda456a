"""The tally, and the rates, intervals and verdicts that follow from it."""
