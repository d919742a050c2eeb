"""The feature spec: which features an Example must have, by a model or by a TFX Schema."""
