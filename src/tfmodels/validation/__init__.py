"""Reading and checking a message, a file or a folder, into one report."""
