"""Chores too slow for a hook, and the health checks."""
