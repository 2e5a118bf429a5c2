"""Matches as they are served: their seats, their clients and their ticks. No sockets in here."""
