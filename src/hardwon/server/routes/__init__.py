"""One file of routes for each subject. A route parses a request, calls a workflow and returns its JSON form."""
