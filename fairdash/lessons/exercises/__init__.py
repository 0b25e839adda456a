"""Exercises: a teacher's questions on an analysis, and the answers that a class hands in."""
