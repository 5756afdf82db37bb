-- Format 4 is quicker to write in bulk.

-- A row of `indexed_words` that begins with a zero byte has the words in windows-1251.

-- Merging more segments of the index at once rewrites each entry fewer times.
INSERT INTO words (words, rank) VALUES ('automerge', 16), ('crisismerge', 64);
