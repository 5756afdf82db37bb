"""The store behind `svodka.Workspace`: articles, stories, edits, the draft and editions."""
