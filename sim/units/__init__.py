"""Things on the map: their stats, their motion and the orders that they follow."""
