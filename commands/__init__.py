"""What can be done in a live session. The socket, its polls and the API all come through here."""
