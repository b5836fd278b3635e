"""Mail and sign-in providers: using them, and telling an admin how they are doing."""
