-- What a list says of a run. It is derived, and stands while `labelled` equals `moved`.
ALTER TABLE runs ADD COLUMN labelled BIGINT NOT NULL DEFAULT -1;
ALTER TABLE runs ADD COLUMN label TEXT NOT NULL DEFAULT 'null';
ALTER TABLE runs ADD COLUMN outcome TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN words TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_to_label ON runs (id) WHERE labelled <> moved;
CREATE INDEX runs_by_workflow ON runs (workflow, created, id);

-- Its `updated` when it was dismissed, so that a run which is resumed comes back.
ALTER TABLE runs ADD COLUMN dismissed TEXT NOT NULL DEFAULT '';
