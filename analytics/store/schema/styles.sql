-- The study groups as the teacher saved them.
CREATE TABLE entered_study_groups (
    learner_id TEXT PRIMARY KEY,
    place INTEGER,            -- a group's number; 0 is the solo topic and -1 a free choice
    time TIMESTAMP
);
