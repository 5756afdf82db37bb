"""One parse of a page into blocks of text, with all that can be told without a model."""
