"""Getting rows out of a damaged SQLite store. Its SQL stops at the first bad page, so this reads the pages."""
