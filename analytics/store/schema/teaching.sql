-- What a teacher wrote for a resource: a text, a quiz as it was typed, or both.
CREATE TABLE entered_materials (resource_id TEXT PRIMARY KEY, body TEXT, quiz TEXT);
-- A learner's written answer to a topic.
CREATE TABLE entered_responses (learner_id TEXT, resource_id TEXT, time TIMESTAMP, text TEXT);
-- A link works only while its hash is both here and in the workspace file.
CREATE TABLE entered_links (learner_id TEXT, token_hash TEXT);
CREATE TABLE entered_assignments (
    learner_id TEXT PRIMARY KEY,
    arm TEXT,                 -- recommendations or course-order
    time TIMESTAMP,           -- when the learner was assigned
    ends DATE                 -- the trial's last day, after which the arm no longer binds
);
