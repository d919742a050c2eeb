"""Compare the checks with real TensorFlow, on exports and on damaged messages and folders."""
