"""Plays many tables while breaking the processes that it started, then looks for any loss."""
