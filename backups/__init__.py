"""Making, keeping and restoring copies of the whole database."""
