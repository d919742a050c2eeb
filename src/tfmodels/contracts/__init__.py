"""A model's signatures as callers see them. Serving's REST JSON is read and written only here."""
