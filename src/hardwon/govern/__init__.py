"""The gate that every memory passes on its way in."""
