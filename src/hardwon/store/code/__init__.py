"""Stores what a hook must know of the code's history: the hunks of fixes, and which files change together."""
