"""The client's side of the stream: its view of the match, and the cues that follow from it."""
