"""The short process that a host starts for each of its events."""
