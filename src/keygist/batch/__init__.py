"""Whole files: reading, predicting and writing, on one machine or on many."""
