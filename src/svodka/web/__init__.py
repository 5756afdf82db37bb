"""The editor in the browser, and its JSON API: both only call a workspace."""
