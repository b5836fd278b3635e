"""What students read: roles and scenarios, kept as data."""
