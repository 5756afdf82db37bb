"""Fingerprints, measures and nearest neighbours of texts."""
