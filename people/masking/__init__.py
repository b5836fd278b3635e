"""Finds students' names in free text, and changes no other word."""

from people.masking.spellings import spelling, words_of

__all__ = ["spelling", "words_of"]
