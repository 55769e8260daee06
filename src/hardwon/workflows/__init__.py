"""One file a use. A workflow puts the stages in order and owns the transaction."""
