"""Sharing with a team. `syncing` and `serving` are the two halves of a sync, and `sharing` switches it on."""
