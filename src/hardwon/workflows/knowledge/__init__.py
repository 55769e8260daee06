"""What a repository says of itself, in documents, commits and discussions. `indexing` leads."""
