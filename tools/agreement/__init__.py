"""Compare the checks with real TensorFlow on randomly damaged graphs, tensors and models."""
