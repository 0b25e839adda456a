"""Tables in; column roles, groups, bins and splits; demos."""
