"""The date, authors, language and teasers of a page, and what it withholds."""
