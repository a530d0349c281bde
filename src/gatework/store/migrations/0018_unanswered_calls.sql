-- A run's model calls that are slow or brought no answer. `ended` is 0 while one is under way.
CREATE TABLE unanswered_calls (
    conversation TEXT NOT NULL,
    turn INTEGER NOT NULL,
    run TEXT NOT NULL,
    step TEXT NOT NULL,
    agent TEXT NOT NULL,
    model TEXT NOT NULL,
    request TEXT NOT NULL,
    reason TEXT NOT NULL,
    started DOUBLE PRECISION NOT NULL,
    ended DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (conversation, turn, ended)
);
CREATE INDEX unanswered_calls_by_run ON unanswered_calls (run);
