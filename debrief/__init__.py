"""The debrief built from a game, its answers, and the reports made from both."""
