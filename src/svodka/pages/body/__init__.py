"""Which blocks are the headline and the article's body."""
