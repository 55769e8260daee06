"""All that writes a memory: the gate on its way in, and then review, sync, expiry and erasure."""
