-- A teacher's say over the lists. Where two rows cover one learner and resource, the later wins.
CREATE TABLE entered_choices (
    learner_id TEXT,          -- NULL for the whole class
    resource_id TEXT,
    choice TEXT,              -- pin or block
    time TIMESTAMP
);
