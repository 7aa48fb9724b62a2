-- A course's DuckDB file.
CREATE TABLE format (version INTEGER, generation TEXT);

-- Each import keeps its cleaned rows under the identities that its source used. `person` numbers
-- the people of one import, and `line` is the row's place in its file. Undo deletes an import's
-- rows from every import_* table.
CREATE TABLE imports (
    import_id INTEGER NOT NULL,
    imported_at TIMESTAMP NOT NULL,  -- the same for files that came together
    file_name TEXT,
    kind TEXT,
    digest TEXT,              -- of the file's bytes
    choices TEXT,             -- how the teacher had it read, as JSON: see ingest/choices.py
    bookmark TEXT,            -- how far Moodle's database has been read, as JSON: see standing.py
    roster BOOLEAN,           -- it means to list the whole class
    time_zone TEXT,           -- the zone that its times were converted to, if they had their own
    first_event TIMESTAMP, last_event TIMESTAMP,
    rows_read INTEGER, rows_new INTEGER, rows_held INTEGER, rows_excluded INTEGER,
    rows_rejected INTEGER,
    source_course TEXT,       -- the platform's id for the course
    subject TEXT,             -- what the file says of its course, if anything
    term TEXT,
    teaching_start DATE,
    teaching_end DATE,
    outline_at TIMESTAMP,     -- when the platform exported it, if it has the whole outline
    more_to_come BOOLEAN,     -- that outline ends in a hidden lesson
    voids BIGINT[]            -- the xAPI statements that it takes back, in whichever file they are
);
-- Each time that Moodle's database was read, and its latest event by then.
CREATE TABLE import_readings (import_id INTEGER, read_at TIMESTAMP, reach TIMESTAMP);
CREATE TABLE import_people (
    import_id INTEGER, line INTEGER, person INTEGER,
    record INTEGER,           -- the same in every import that names them in the same way
    source_id TEXT,
    id_space TEXT,            -- the platform that gave the id, or NULL for the school's own
    other_ids TEXT,           -- a username or a student number, one to a line
    name TEXT, email TEXT,
    twin TEXT,                -- tells apart namesakes in a file that has nothing but names
    role TEXT,                -- learner, staff, or NULL where the file does not say
    acts_as_staff BOOLEAN,    -- did at least one thing that only staff can
    platform_roles TEXT,      -- the numbers of the roles that a Moodle log saw them given
    only_mentioned BOOLEAN,   -- given a role, but did nothing in this file
    inactive BOOLEAN,         -- said to have left, with no date
    tells_withdrawals BOOLEAN,  -- so a blank `withdrawn` means still enrolled
    listed BOOLEAN,           -- on a class list, so known before their first event
    "group" TEXT, age DOUBLE, gender TEXT, prior_score DOUBLE,
    prior_level TEXT,         -- B, I or A, where a letter stands in for the score
    joined DATE, withdrawn DATE, outcome TEXT
);
-- Further roster columns that can group learners.
CREATE TABLE import_traits (import_id INTEGER, line INTEGER, person INTEGER, trait TEXT, value TEXT);
CREATE TABLE import_resources (
    import_id INTEGER, line INTEGER, resource_id TEXT, title TEXT, module TEXT, lesson TEXT,
    alias TEXT,               -- what rows that lack its id call it
    kind TEXT,                -- one of vocabulary.KINDS, or the source's own word
    format TEXT,              -- any of vocabulary.FORMATS, separated by spaces
    position DOUBLE, required BOOLEAN, opens TIMESTAMP, due TIMESTAMP, url TEXT,
    listed BOOLEAN,           -- in a catalogue, so known before anyone opens it
    deleted BOOLEAN,
    hidden BOOLEAN            -- from learners, when the file was made
);
-- A row that several logs repeat is stored once: see event_sets.py.
CREATE TABLE import_sets (held_by INTEGER, import_id INTEGER);
CREATE TABLE import_events (
    held_by INTEGER,
    line INTEGER,             -- in the file that first brought it
    record INTEGER,
    step INTEGER,             -- the order in which one person's rows of one time happened
    resource_id TEXT,         -- NULL for activity outside any resource, such as the course page
    action TEXT,              -- one of vocabulary.ACTIONS
    label TEXT,               -- the source's own word for it, where that tells events apart
    time TIMESTAMP,           -- the course's local time
    daily BOOLEAN,            -- a day's total, with no time of day
    count INTEGER, duration_seconds DOUBLE,
    statement BIGINT          -- a hash of its xAPI id
);
CREATE TABLE import_assessments (
    import_id INTEGER, line INTEGER, assessment_id TEXT, title TEXT, due TIMESTAMP, weight DOUBLE,
    alias TEXT,               -- in a backup: what the exported gradebook calls it
    is_total BOOLEAN          -- a total or final result: never an input to a prediction
);
CREATE TABLE import_scores (
    import_id INTEGER, line INTEGER, person INTEGER, assessment_id TEXT,
    score DOUBLE,             -- NULL for work that is excused, or handed in and not marked
    max_score DOUBLE, excused BOOLEAN, time TIMESTAMP, statement BIGINT,
    hidden BOOLEAN,           -- from the learner, on the platform
    known_at TIMESTAMP        -- when it was given, where the platform says
);
-- One learner's own due date. NULL means that they have none.
CREATE TABLE import_extensions (
    import_id INTEGER, line INTEGER, person INTEGER, resource_id TEXT, due TIMESTAMP
);
-- One question in one attempt at a quiz. The attempt's total is in `import_scores`.
CREATE TABLE import_question_marks (
    import_id INTEGER, line INTEGER, person INTEGER, assessment_id TEXT,
    attempt INTEGER,          -- among one person's, from 1
    time TIMESTAMP, position INTEGER, question TEXT,
    answer TEXT, key TEXT,    -- what they chose, and what counts as right, where the file says
    score DOUBLE, max_score DOUBLE
);
CREATE TABLE import_attendance (
    import_id INTEGER, line INTEGER, person INTEGER,
    session TEXT,             -- the lesson's name, the same in every file that has it
    position INTEGER,         -- orders the lessons of one time, or of none
    time TIMESTAMP,
    undated BOOLEAN,          -- so `time` is only that of the lesson next to it in the file
    status TEXT               -- present, late, absent or excused; NULL if it is not counted
);
-- A dimension is +1 for pole a, -1 for pole b; its size is 1 to 11, or NULL where unknown.
CREATE TABLE import_styles (
    import_id INTEGER, line INTEGER, person INTEGER,
    source TEXT,              -- ils or short
    time TIMESTAMP,
    processing TINYINT, perception TINYINT, input TINYINT, understanding TINYINT,
    processing_size TINYINT, perception_size TINYINT, input_size TINYINT, understanding_size TINYINT,
    ils_answers TEXT          -- a, b or - for each of the 44 items, where the file has them
);
CREATE TABLE import_answers (
    import_id INTEGER, line INTEGER,
    person INTEGER,           -- NULL for an anonymous response
    survey TEXT,
    response INTEGER,         -- numbers the responses of one import
    "group" TEXT, time TIMESTAMP,
    position INTEGER, question TEXT,
    answer TEXT               -- as given: a number, or words such as "Agree"
);

-- Derived from all imports, and rebuilt whenever they change. The first four turn a file's own
-- `record`, `person` or `source_id` into the course's id.
CREATE TABLE record_ids (record INTEGER, learner_id TEXT);
CREATE VIEW identities AS
    SELECT import_id, person, learner_id FROM import_people JOIN record_ids USING (record);
CREATE TABLE resource_ids (source_id TEXT, resource_id TEXT);
CREATE TABLE assessment_ids (source_id TEXT, assessment_id TEXT);
CREATE TABLE people (
    learner INTEGER, learner_id TEXT, name TEXT, email TEXT, role TEXT, listed BOOLEAN,
    "group" TEXT, age DOUBLE, gender TEXT, prior_score DOUBLE, prior_level TEXT,
    joined DATE, withdrawn DATE, outcome TEXT,
    role_from TEXT            -- why they have a `role`: roster, platform, or their commonest staff action
);
CREATE TABLE resources (
    resource INTEGER, resource_id TEXT, title TEXT, module TEXT, lesson TEXT, kind TEXT,
    format TEXT, position DOUBLE, required BOOLEAN, opens TIMESTAMP, due TIMESTAMP, url TEXT,
    listed BOOLEAN, deleted BOOLEAN
);
-- By number and in time order, so that millions load quickly. A `resource` of -1 is none, and
-- `action` is a place in vocabulary.ACTIONS, whose order is thus part of the format.
CREATE TABLE events (
    learner INTEGER, resource INTEGER, action TINYINT, time TIMESTAMP, daily BOOLEAN,
    count INTEGER, duration_seconds FLOAT
);
CREATE TABLE assessments (
    assessment_id TEXT, title TEXT, resource_id TEXT, due TIMESTAMP, weight DOUBLE,
    is_total BOOLEAN,
    place INTEGER             -- in the order of the imports and of their columns
);
CREATE TABLE scores (
    learner_id TEXT, assessment_id TEXT, score DOUBLE, max_score DOUBLE, excused BOOLEAN,
    time TIMESTAMP, imported_at TIMESTAMP, hidden BOOLEAN
);
CREATE TABLE question_marks (
    learner_id TEXT, assessment_id TEXT, attempt INTEGER, time TIMESTAMP, position INTEGER,
    question TEXT, answer TEXT, key TEXT, score DOUBLE, max_score DOUBLE
);
CREATE TABLE attendance (
    learner_id TEXT, session TEXT, position INTEGER, time TIMESTAMP, undated BOOLEAN, status TEXT,
    meeting BOOLEAN,          -- from a report that lists only who came
    imported_at TIMESTAMP     -- when the lesson was first heard of
);
CREATE TABLE styles (
    learner_id TEXT, source TEXT, time TIMESTAMP,
    processing TINYINT, perception TINYINT, input TINYINT, understanding TINYINT,
    processing_size TINYINT, perception_size TINYINT, input_size TINYINT, understanding_size TINYINT,
    ils_answers TEXT,
    imported_at TIMESTAMP,
    place INTEGER             -- in the order of the imports and of their rows
);
CREATE TABLE answers (
    survey TEXT, response TEXT, learner_id TEXT, "group" TEXT, time TIMESTAMP, position INTEGER,
    question TEXT, answer TEXT
);
