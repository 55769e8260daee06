"""From a session's events to episodes, and from episodes to candidate memories."""
