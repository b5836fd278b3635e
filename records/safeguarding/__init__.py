"""What staff do about a concern, from reading it to closing it, and the school's own settings."""
