"""JSON Schemas of the types, and models for the structured output of LLMs."""
