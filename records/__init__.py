"""What is kept about a student over time: goals, observations, notes, progress and follow-ups."""
