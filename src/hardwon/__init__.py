"""Execution memory for AI coding agents. Every submodule is private; docs/reference.md lists what is public."""

__version__ = "0.1.0"
