"""The encrypted database and the spool. SQL lives here and nowhere else."""
