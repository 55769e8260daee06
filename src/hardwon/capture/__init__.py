"""From what a host reported to an event that is safe to store."""
