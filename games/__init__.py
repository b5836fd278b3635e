"""The rules of each game, free of Django, clocks and randomness."""
