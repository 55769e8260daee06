"""The command line: parse a request, call a workflow, print the reply."""
