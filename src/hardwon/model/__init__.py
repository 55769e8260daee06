"""Records, their wire forms and the rules that need no I/O."""
