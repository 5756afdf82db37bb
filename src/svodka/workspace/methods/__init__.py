"""The methods of `Workspace`, a module for each area."""
