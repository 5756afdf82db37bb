"""Pure functions from arrays to arrays. No stage imports another."""
