"""Rules for a SavedModel in a session, as Serving runs it: whether it loads, and then answers."""
