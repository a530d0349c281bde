-- 0 in the rows of release 0.1.0, which counted any step that succeeded as a branch of a join.
-- Each event is replayed by the rule under which it was written.
ALTER TABLE run_events ADD COLUMN strict_joins INTEGER NOT NULL DEFAULT 0;

-- 0 until an approval of that release has been told what went wrong before its step.
ALTER TABLE waits ADD COLUMN remarked INTEGER NOT NULL DEFAULT 0;
