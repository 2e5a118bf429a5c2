"""The websocket frames around the match's own: reading a client's, and writing the replies."""
