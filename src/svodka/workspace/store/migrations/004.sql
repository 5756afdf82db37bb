-- Format 4 is written in short transactions.

-- A row of `indexed_words` that begins with a zero byte has the words in windows-1251.

-- Indexing takes half the time if a whole batch is written as one segment, and more segments are
-- merged at once. `hashsize` is the buffer's size in bytes: see fts5_config.c.
INSERT INTO words (words, rank)
VALUES ('hashsize', 16777216), ('automerge', 16), ('crisismerge', 64);

-- A new draft is written beside the stored one, and takes its place when `state` names it.
DROP TABLE draft;
DELETE FROM state WHERE name = 'outline';
CREATE TABLE draft_rows (
    generation INTEGER NOT NULL,
    story INTEGER NOT NULL,
    -- 0 as the whole draft was composed, or the storyline that an edit has had composed again.
    patch INTEGER NOT NULL,
    -- JSON: the Card, the ids of the articles that the Story names, their notices, the Story.
    card TEXT NOT NULL,
    articles TEXT NOT NULL,
    notices TEXT NOT NULL,
    fields TEXT NOT NULL,
    PRIMARY KEY (generation, story, patch)
);
CREATE INDEX draft_patches ON draft_rows (patch) WHERE patch > 0;
CREATE VIEW draft AS SELECT story, patch, card, articles, notices, fields FROM draft_rows
WHERE generation = (SELECT CAST(value AS INTEGER) FROM state WHERE name = 'draft_generation');
