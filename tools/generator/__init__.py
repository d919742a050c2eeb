"""From descriptors to models, schemas and the list of types. `make generate` runs it."""
