-- How many tokens of a prompt a user's own server reads. `cuts` counts the prompts that were seen
-- to be cut there, and is 0 if the server said so itself.
CREATE TABLE context_limits (
    model TEXT PRIMARY KEY,
    tokens BIGINT NOT NULL,
    cuts BIGINT NOT NULL,
    seen_ms BIGINT NOT NULL
);

-- What a step had to say beside its result, in its latest round: a list of phrases.
CREATE TABLE step_remarks (
    run TEXT NOT NULL,
    slot TEXT NOT NULL,
    step_key TEXT NOT NULL,
    remarks TEXT NOT NULL,
    PRIMARY KEY (run, slot)
);
