"""Draws procedures from the chores that people ask for again and again."""
