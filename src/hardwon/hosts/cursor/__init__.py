"""Cursor. Written from its documentation and from other people's captures; the program itself has not been tried."""
