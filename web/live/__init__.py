"""Live screens: commands go up and HTML comes down, by WebSocket or by polling."""
