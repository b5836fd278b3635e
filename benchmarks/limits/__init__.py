"""Tries each limit of size and rate, at it and past it, under a cap on memory and time."""
