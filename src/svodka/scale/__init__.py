"""Inputs too large for memory: kept on disk, and given to the stages one shard at a time."""
