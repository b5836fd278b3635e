"""Trains and measures the safeguarding screen, on model-labelled lines."""
