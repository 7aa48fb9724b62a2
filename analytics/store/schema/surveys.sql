-- How a teacher reads a survey: which metric each question feeds (NULL for none), whether a high
-- answer is the bad one, and the ends of its scale.
CREATE TABLE entered_questions (
    survey TEXT, question TEXT, metric TEXT, reversed BOOLEAN, low DOUBLE, high DOUBLE,
    PRIMARY KEY (survey, question)
);
