"""Organisations, staff, students and groups."""
