-- What people enter lives in entered_* tables, apart from imports, and survives an undo. Wherever
-- one has a learner_id column, its rows follow that learner through matching, export and erasure.

-- Corrections: a value that is not NULL overrides the imported one.
CREATE TABLE entered_people (
    learner_id TEXT PRIMARY KEY, name TEXT, role TEXT, "group" TEXT, prior_score DOUBLE,
    joined DATE, withdrawn DATE,
    reinstated BOOLEAN        -- cancels an imported withdrawal
);
CREATE TABLE entered_resources (
    resource_id TEXT PRIMARY KEY, title TEXT, module TEXT, lesson TEXT, kind TEXT, format TEXT,
    position DOUBLE, required BOOLEAN, opens TIMESTAMP, due TIMESTAMP, url TEXT, deleted BOOLEAN
);
CREATE TABLE entered_assessments (
    assessment_id TEXT PRIMARY KEY, title TEXT, resource_id TEXT, due TIMESTAMP, is_total BOOLEAN
);

-- Additions: rows that join the imported ones.
CREATE TABLE entered_events (
    learner_id TEXT, resource_id TEXT, action TEXT, time TIMESTAMP, duration_seconds DOUBLE
);
CREATE TABLE entered_scores (
    learner_id TEXT, assessment_id TEXT, score DOUBLE, max_score DOUBLE, time TIMESTAMP
);
CREATE TABLE entered_styles (
    learner_id TEXT,
    source TEXT,              -- teacher, short or ensemble
    time TIMESTAMP,
    processing TINYINT, perception TINYINT, input TINYINT, understanding TINYINT,
    processing_size TINYINT, perception_size TINYINT, input_size TINYINT, understanding_size TINYINT
);
CREATE TABLE entered_answers (
    learner_id TEXT, survey TEXT, time TIMESTAMP, position INTEGER, question TEXT, answer TEXT
);
