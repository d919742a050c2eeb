"""Real SavedModel folders: exporting them, damaging them, and asking TensorFlow if they load."""
