"""`serve --workers`: a front process with the API, and worker processes that run the matches."""
