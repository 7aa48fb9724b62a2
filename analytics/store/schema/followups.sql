-- What a teacher did about a learner on the attention list. Rows are only ever added.
CREATE TABLE entered_followups (
    learner_id TEXT, time TIMESTAMP,
    action TEXT,              -- one of progress.followups.ACTIONS
    until DATE,               -- the day the name returns; NULL for only on a new reason
    reasons TEXT,             -- a JSON array of the keys of the reasons that it answers
    note TEXT
);
