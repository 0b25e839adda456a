"""Adversarial retraining: a network learns its task while hiding the group from an adversary."""
