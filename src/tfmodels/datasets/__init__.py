"""Data sets: profiles of record files that merge in any order, and what is odd in them."""
