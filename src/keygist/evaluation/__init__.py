"""Scoring predictions against gold keyphrases, by named protocols."""
