"""SavedModels that real TensorFlow writes. These modules run in the judge's process."""
