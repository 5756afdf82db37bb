"""Whether a page is an article or navigation."""
