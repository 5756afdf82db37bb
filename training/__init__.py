"""The scripts that rebuild the shipped models; see docs/contributing.md."""
