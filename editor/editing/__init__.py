"""The editing API of `tickwood edit`: a pack as JSON documents, checked, changed and saved."""
