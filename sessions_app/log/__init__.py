"""Each table's append-only log, and the state that it adds up to."""
