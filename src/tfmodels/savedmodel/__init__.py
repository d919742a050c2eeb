"""What lies beside saved_model.pb: variables, assets, the fingerprint and the warm-up file."""
