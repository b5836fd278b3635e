"""How a concern begins: in words that screening caught, or with a request to talk."""
