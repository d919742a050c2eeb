"""The features of Examples: what a model or a schema expects of them, and their wire form."""
