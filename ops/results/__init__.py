"""Results of ended matches: kept in the data folder, and delivered to a backend."""
