"""Sessions: scheduling, the clock, tables, seats, joining and the move log."""
