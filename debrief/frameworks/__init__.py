"""Debrief frameworks, kept as data. They speak of Bill as scenarios do, and of facts in braces."""
