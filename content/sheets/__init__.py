"""Spreadsheets: the values of a pack both ways, and tables that expressions read."""
