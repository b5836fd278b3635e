"""What students read: each game's editions and its scenarios, kept as data."""
