-- Three waiting runs, as release 0.1.0 recorded them. Never edit this file.
BEGIN TRANSACTION;
CREATE TABLE blobs (
    hash TEXT PRIMARY KEY,
    content TEXT NOT NULL
);
CREATE TABLE budgets (
    run TEXT PRIMARY KEY,
    limits TEXT NOT NULL DEFAULT '{}',
    seconds DOUBLE PRECISION NOT NULL DEFAULT 0
);
INSERT INTO "budgets" VALUES('47a090c7','{}',4.85453950004739454016e-02);
INSERT INTO "budgets" VALUES('78a6d29e','{}',1.16646910000781645067e-02);
INSERT INTO "budgets" VALUES('d61a8c8a','{}',3.36219800010439939796e-03);
CREATE TABLE cached_answers (
    request_hash TEXT PRIMARY KEY,
    response TEXT NOT NULL,
    counted_tokens INTEGER NOT NULL,
    created TEXT NOT NULL
);
CREATE TABLE console_tokens (
    folded_name TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    token_hash TEXT NOT NULL UNIQUE,
    session_hash TEXT NOT NULL UNIQUE,
    created TEXT NOT NULL
);
CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    run TEXT NOT NULL,
    step TEXT NOT NULL,
    name TEXT NOT NULL,
    agent TEXT NOT NULL,
    parent TEXT NOT NULL,
    parent_turn INTEGER NOT NULL,
    created TEXT NOT NULL
);
CREATE TABLE decisions (
    id TEXT PRIMARY KEY,
    proposal TEXT NOT NULL,
    decision TEXT NOT NULL,
    digest TEXT NOT NULL,
    person TEXT NOT NULL,
    face TEXT NOT NULL,
    terminal INTEGER NOT NULL,
    relayed TEXT NOT NULL,
    words TEXT NOT NULL,
    decided TEXT NOT NULL
);
CREATE TABLE effect_calls (
    proposal TEXT PRIMARY KEY,
    reply TEXT
);
CREATE TABLE effect_notes (
    attempt TEXT PRIMARY KEY,
    proposal TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE TABLE effect_skills (
    run TEXT NOT NULL,
    kind TEXT NOT NULL,
    skill TEXT NOT NULL,
    PRIMARY KEY (run, kind)
);
CREATE TABLE exported_spans (
    run TEXT NOT NULL,
    span TEXT NOT NULL,
    PRIMARY KEY (run, span)
);
CREATE TABLE extractions (
    sha256 TEXT NOT NULL,
    hint TEXT NOT NULL,
    reader_version TEXT NOT NULL,
    document TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (sha256, hint)
);
CREATE TABLE ledger (
    skill TEXT NOT NULL,
    book TEXT NOT NULL,
    entry_key TEXT NOT NULL,
    number INTEGER NOT NULL,
    value TEXT NOT NULL,
    run TEXT NOT NULL,
    created TEXT NOT NULL,
    PRIMARY KEY (skill, book, entry_key)
);
CREATE TABLE memories (
    proposal TEXT PRIMARY KEY,
    agent TEXT NOT NULL,
    content TEXT NOT NULL,
    created TEXT NOT NULL
);
CREATE TABLE migrations (number INTEGER PRIMARY KEY);
INSERT INTO "migrations" VALUES(1);
INSERT INTO "migrations" VALUES(2);
INSERT INTO "migrations" VALUES(3);
INSERT INTO "migrations" VALUES(4);
INSERT INTO "migrations" VALUES(5);
INSERT INTO "migrations" VALUES(6);
INSERT INTO "migrations" VALUES(7);
INSERT INTO "migrations" VALUES(8);
INSERT INTO "migrations" VALUES(9);
INSERT INTO "migrations" VALUES(10);
INSERT INTO "migrations" VALUES(11);
INSERT INTO "migrations" VALUES(12);
INSERT INTO "migrations" VALUES(13);
INSERT INTO "migrations" VALUES(14);
CREATE TABLE outputs (
    run TEXT PRIMARY KEY,
    value TEXT NOT NULL,
    folder TEXT NOT NULL
);
INSERT INTO "outputs" VALUES('47a090c7','{"states":{"draft":{"state":"done","error":""},"verify":{"state":"failed","error":"There is nothing to hold the claims against. Give at least one source."},"write":{"state":"waiting","error":""},"later":{"state":"pending","error":""}}}','"/ROOT/home/runs/2026-12-29-draft"');
INSERT INTO "outputs" VALUES('78a6d29e','{"states":{"draft":{"state":"done","error":""},"check":{"state":"skipped","error":""},"text":{"state":"done","error":""},"all":{"state":"waiting","error":""}}}','"/ROOT/home/runs/2026-12-29-draft-2"');
INSERT INTO "outputs" VALUES('d61a8c8a','{"states":{"draft":{"state":"waiting","error":""},"check":{"state":"skipped","error":""},"write":{"state":"pending","error":""}}}','"/ROOT/home/runs/2026-12-29-draft-3"');
CREATE TABLE placements (
    run TEXT PRIMARY KEY,
    machine TEXT NOT NULL,
    home TEXT NOT NULL,
    skill TEXT NOT NULL,
    dispatched INTEGER NOT NULL,
    clustered INTEGER NOT NULL DEFAULT 0,
    asked INTEGER NOT NULL DEFAULT 0,
    told INTEGER NOT NULL DEFAULT 0,
    told_ms BIGINT NOT NULL DEFAULT 0,
    rested INTEGER NOT NULL DEFAULT 0,
    retry INTEGER NOT NULL DEFAULT 0,
    halt TEXT NOT NULL DEFAULT '""',
    problem TEXT NOT NULL DEFAULT 'null'
);
CREATE TABLE proposals (
    id TEXT PRIMARY KEY,
    run TEXT NOT NULL,
    step TEXT NOT NULL,
    slot TEXT NOT NULL,
    subject TEXT NOT NULL,
    state TEXT NOT NULL,
    draft TEXT NOT NULL,
    found TEXT NOT NULL,
    digest TEXT NOT NULL,
    kept TEXT NOT NULL DEFAULT '[]',
    receipt TEXT NOT NULL DEFAULT 'null',
    reason TEXT NOT NULL DEFAULT '',
    created TEXT NOT NULL
);
INSERT INTO "proposals" VALUES('3177883089','47a090c7','write','write','','pending','{"kind":"file","title":"Write /ROOT/failed/a.txt","change":{"folder":"/ROOT/failed","path":"a.txt","text":"An invented claim."},"name":"","subject":"","remarks":[],"options":{},"needs_option":false,"page":""}','null','c2415802a624852b808849c4e34383e8','[]','null','','2026-12-29T07:13:40.008719+00:00');
INSERT INTO "proposals" VALUES('4c3b44f45f','78a6d29e','all[0].write','all[0].write','','pending','{"kind":"file","title":"Write /ROOT/skipped/a.txt","change":{"folder":"/ROOT/skipped","path":"a.txt","text":"An invented claim."},"name":"","subject":"","remarks":[],"options":{},"needs_option":false,"page":""}','null','b92b13778f32c04983381a653027cddd','[]','null','','2026-12-29T07:13:40.164217+00:00');
INSERT INTO "proposals" VALUES('3b863e0f91','78a6d29e','all[1].write','all[1].write','','pending','{"kind":"file","title":"Write /ROOT/skipped/b.txt","change":{"folder":"/ROOT/skipped","path":"b.txt","text":"An invented claim."},"name":"","subject":"","remarks":[],"options":{},"needs_option":false,"page":""}','null','393705e26d6a24525e5ca279767f9cf5','[]','null','','2026-12-29T07:13:40.166734+00:00');
CREATE TABLE rate_slots (
    server TEXT PRIMARY KEY,
    free_ms BIGINT NOT NULL,
    paused_ms BIGINT NOT NULL
);
CREATE TABLE reservations (
    run TEXT NOT NULL,
    name TEXT NOT NULL,
    holder TEXT NOT NULL,
    PRIMARY KEY (run, name)
);
CREATE TABLE reviews (
    proposal TEXT PRIMARY KEY,
    heading TEXT NOT NULL,
    review TEXT NOT NULL,
    searchable INTEGER NOT NULL,
    edit TEXT NOT NULL DEFAULT 'null'
);
INSERT INTO "reviews" VALUES('3177883089','{"effect":"file","title":"Write /ROOT/failed/a.txt","category":"","label":null,"counts":{}}','{"title":"","points":[],"sources":[],"category":"","categories":{},"editable":"","text":"","context":null,"searchable":false}',0,'null');
INSERT INTO "reviews" VALUES('4c3b44f45f','{"effect":"file","title":"Write /ROOT/skipped/a.txt","category":"","label":null,"counts":{}}','{"title":"","points":[],"sources":[],"category":"","categories":{},"editable":"","text":"","context":null,"searchable":false}',0,'null');
INSERT INTO "reviews" VALUES('3b863e0f91','{"effect":"file","title":"Write /ROOT/skipped/b.txt","category":"","label":null,"counts":{}}','{"title":"","points":[],"sources":[],"category":"","categories":{},"editable":"","text":"","context":null,"searchable":false}',0,'null');
CREATE TABLE run_events (
    run TEXT NOT NULL,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL,
    step_key TEXT NOT NULL,
    value TEXT NOT NULL,
    created TEXT NOT NULL,
    started DOUBLE PRECISION,
    ended DOUBLE PRECISION,
    PRIMARY KEY (run, number)
);
INSERT INTO "run_events" VALUES('47a090c7',0,'done','draft','{"text":"An invented claim."}','2026-12-29T07:13:40.001168+00:00',1.79852841996444702153e+09,1.79852842000098943711e+09);
INSERT INTO "run_events" VALUES('47a090c7',1,'failed','verify','{"code":"refused","message":"There is nothing to hold the claims against. Give at least one source."}','2026-12-29T07:13:40.006635+00:00',1.79852842000216412549e+09,1.79852842000644707678e+09);
INSERT INTO "run_events" VALUES('47a090c7',2,'waiting','write','null','2026-12-29T07:13:40.010067+00:00',1.7985284200072734356e+09,1.79852842000981831549e+09);
INSERT INTO "run_events" VALUES('78a6d29e',0,'done','draft','"hello"','2026-12-29T07:13:40.159186+00:00',1.79852842015878343576e+09,1.79852842015906429296e+09);
INSERT INTO "run_events" VALUES('78a6d29e',1,'expanded','all','{"items": ["\"a\"", "\"b\""], "limit": 1}','2026-12-29T07:13:40.159310+00:00',1.79852842015907573702e+09,1.79852842015909647945e+09);
INSERT INTO "run_events" VALUES('78a6d29e',2,'skipped','check','null','2026-12-29T07:13:40.160858+00:00',1.79852842015985822676e+09,1.79852842016076540951e+09);
INSERT INTO "run_events" VALUES('78a6d29e',3,'done','text','{"text":"An invented claim."}','2026-12-29T07:13:40.162066+00:00',1.79852842016134738915e+09,1.79852842016198420519e+09);
INSERT INTO "run_events" VALUES('78a6d29e',4,'waiting','all[0].write','null','2026-12-29T07:13:40.165402+00:00',1.79852842016260385514e+09,1.7985284201652143002e+09);
INSERT INTO "run_events" VALUES('78a6d29e',5,'waiting','all[1].write','null','2026-12-29T07:13:40.167566+00:00',1.79852842016597533228e+09,1.79852842016743254662e+09);
INSERT INTO "run_events" VALUES('d61a8c8a',0,'waiting','draft','null','2026-12-29T07:13:40.186688+00:00',1.79852842018578243255e+09,1.79852842018646240235e+09);
INSERT INTO "run_events" VALUES('d61a8c8a',1,'skipped','check','null','2026-12-29T07:13:40.186763+00:00',1.79852842018647336957e+09,1.79852842018648600573e+09);
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    workflow TEXT NOT NULL,
    file TEXT NOT NULL,
    definition TEXT NOT NULL,
    calls TEXT NOT NULL,
    status TEXT NOT NULL,
    folder TEXT NOT NULL,
    inputs TEXT NOT NULL,
    settings TEXT NOT NULL,
    error TEXT NOT NULL,
    created TEXT NOT NULL,
    updated TEXT NOT NULL
, moved BIGINT NOT NULL DEFAULT 0);
INSERT INTO "runs" VALUES('47a090c7','failed','"/ROOT/home/skills/old/workflows/failed.yaml"','"name: failed\ninputs: {to: {type: folder}, file: {type: path}}\nsteps:\n  draft: {uses: files.read, with: {path: \"{{ inputs.file }}\"}}\n  verify: {uses: evidence.verify, with: {claims: [\"{{ draft.text }}\"], against: []}}\n  write: {uses: files.write, needs: [verify], with: {folder: \"{{ inputs.to }}\", path: a.txt, text: \"{{ draft.text }}\"}}\n  later: {uses: core.value, needs: [verify], with: {value: \"{{ write.state }}\"}}\noutputs: {states: \"{{ states }}\"}\n"','[]','waiting','"runs/2026-12-29-draft"','{"to":"/ROOT/failed","file":"/ROOT/draft.txt"}','{"model":{"name":"offline","base_url":"","context_tokens":0},"judge":{"model":{"name":"offline","base_url":"","context_tokens":0},"named":false,"own_server":false},"language":null,"again":false,"skill":"old","typed":[]}','"verify: There is nothing to hold the claims against. Give at least one source."','2026-12-29T07:13:39.959363+00:00','2026-12-29T07:13:40.010811+00:00',7);
INSERT INTO "runs" VALUES('78a6d29e','skipped','"/ROOT/home/skills/old/workflows/skipped.yaml"','"name: skipped\ninputs: {to: {type: folder}, file: {type: path}}\nsteps:\n  draft: {uses: core.value, with: {value: hello}}\n  check: {uses: core.value, when: \"{{ draft == ''never'' }}\", with: {value: 1}}\n  text: {uses: files.read, needs: [check], when: \"{{ draft }}\", with: {path: \"{{ inputs.file }}\"}}\n  all:\n    each: [a, b]\n    limit: 1\n    steps:\n      write: {uses: files.write, with: {folder: \"{{ inputs.to }}\", path: \"{{ item }}.txt\", text: \"{{ text.text }}\"}}\noutputs: {states: \"{{ states }}\"}\n"','[]','waiting','"runs/2026-12-29-draft-2"','{"to":"/ROOT/skipped","file":"/ROOT/draft.txt"}','{"model":{"name":"offline","base_url":"","context_tokens":0},"judge":{"model":{"name":"offline","base_url":"","context_tokens":0},"named":false,"own_server":false},"language":"zh","again":false,"skill":"old","typed":[]}','""','2026-12-29T07:13:40.153331+00:00','2026-12-29T07:13:40.168170+00:00',16);
INSERT INTO "runs" VALUES('d61a8c8a','asked','"/ROOT/home/skills/old/workflows/asked.yaml"','"name: asked\ninputs: {to: {type: folder}, file: {type: path}}\nsteps:\n  draft: {uses: user.ask, with: {question: \"What should it say?\"}}\n  check: {uses: core.value, when: false, with: {value: 1}}\n  write: {uses: files.write, needs: [check], with: {folder: \"{{ inputs.to }}\", path: a.txt, text: \"{{ draft.answer }}\"}}\noutputs: {states: \"{{ states }}\"}\n"','[]','waiting','"runs/2026-12-29-draft-3"','{"to":"/ROOT/asked","file":"/ROOT/draft.txt"}','{"model":{"name":"offline","base_url":"","context_tokens":0},"judge":{"model":{"name":"offline","base_url":"","context_tokens":0},"named":false,"own_server":false},"language":null,"again":false,"skill":"old","typed":[]}','""','2026-12-29T07:13:40.181652+00:00','2026-12-29T07:13:40.187348+00:00',21);
CREATE TABLE saved_views (
    run TEXT PRIMARY KEY,
    digests TEXT NOT NULL
);
CREATE TABLE spending (
    run TEXT NOT NULL,
    listing TEXT NOT NULL,
    calls INTEGER NOT NULL,
    input_tokens BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    PRIMARY KEY (run, listing)
);
CREATE TABLE start_keys (
    key TEXT PRIMARY KEY,
    request TEXT NOT NULL,
    run TEXT NOT NULL UNIQUE
);
CREATE TABLE starts (
    run TEXT PRIMARY KEY,
    target TEXT NOT NULL,
    request TEXT NOT NULL,
    stages TEXT NOT NULL
);
INSERT INTO "starts" VALUES('47a090c7','','{"given":{"to":"/ROOT/failed","file":"/ROOT/draft.txt"},"by":"someone","in_person":true,"override":"","asked":[]}','[{"name":"load","state":"done","says":{"en":"failed; agents: none","zh":"failed；智能体：无"},"facts":{"workflow":"failed","agents":[],"routed":null}},{"name":"key","state":"done","says":{"en":"none","zh":"无"},"facts":{"key":""}},{"name":"collect","state":"done","says":{"en":"given: to, file","zh":"已提供：to, file"},"facts":{"given":["to","file"],"asked":[],"setting":[],"default":[],"missing":[]}},{"name":"infer","state":"done","says":{"en":"none","zh":"无"},"facts":{"inferred":{}}},{"name":"gate","state":"done","says":{"en":"none","zh":"无"},"facts":{"checks":[],"reviewers":[],"overrides":[]}},{"name":"dispatch","state":"done","says":{"en":"to failed of the skill old","zh":"交给技能 old 的 failed"},"facts":{"workflow":"failed","skill":"old"}}]');
INSERT INTO "starts" VALUES('78a6d29e','','{"given":{"to":"/ROOT/skipped","file":"/ROOT/draft.txt"},"by":"someone","in_person":true,"override":"","asked":[]}','[{"name":"load","state":"done","says":{"en":"skipped; agents: none","zh":"skipped；智能体：无"},"facts":{"workflow":"skipped","agents":[],"routed":null}},{"name":"key","state":"done","says":{"en":"none","zh":"无"},"facts":{"key":""}},{"name":"collect","state":"done","says":{"en":"given: to, file","zh":"已提供：to, file"},"facts":{"given":["to","file"],"asked":[],"setting":[],"default":[],"missing":[]}},{"name":"infer","state":"done","says":{"en":"none","zh":"无"},"facts":{"inferred":{}}},{"name":"gate","state":"done","says":{"en":"none","zh":"无"},"facts":{"checks":[],"reviewers":[],"overrides":[]}},{"name":"dispatch","state":"done","says":{"en":"to skipped of the skill old","zh":"交给技能 old 的 skipped"},"facts":{"workflow":"skipped","skill":"old"}}]');
INSERT INTO "starts" VALUES('d61a8c8a','','{"given":{"to":"/ROOT/asked","file":"/ROOT/draft.txt"},"by":"someone","in_person":true,"override":"","asked":[]}','[{"name":"load","state":"done","says":{"en":"asked; agents: none","zh":"asked；智能体：无"},"facts":{"workflow":"asked","agents":[],"routed":null}},{"name":"key","state":"done","says":{"en":"none","zh":"无"},"facts":{"key":""}},{"name":"collect","state":"done","says":{"en":"given: to, file","zh":"已提供：to, file"},"facts":{"given":["to","file"],"asked":[],"setting":[],"default":[],"missing":[]}},{"name":"infer","state":"done","says":{"en":"none","zh":"无"},"facts":{"inferred":{}}},{"name":"gate","state":"done","says":{"en":"none","zh":"无"},"facts":{"checks":[],"reviewers":[],"overrides":[]}},{"name":"dispatch","state":"done","says":{"en":"to asked of the skill old","zh":"交给技能 old 的 asked"},"facts":{"workflow":"asked","skill":"old"}}]');
CREATE TABLE tool_calls (
    conversation TEXT NOT NULL,
    turn INTEGER NOT NULL,
    position INTEGER NOT NULL,
    result TEXT NOT NULL,
    duration_ms INTEGER NOT NULL,
    created TEXT NOT NULL,
    PRIMARY KEY (conversation, turn, position),
    FOREIGN KEY (conversation, turn) REFERENCES turns (conversation, number)
);
CREATE TABLE turns (
    conversation TEXT NOT NULL REFERENCES conversations (id),
    number INTEGER NOT NULL,
    question INTEGER NOT NULL,
    words TEXT NOT NULL,
    model TEXT NOT NULL,
    request_hash TEXT NOT NULL,
    request TEXT NOT NULL,
    response TEXT NOT NULL,
    outcome TEXT NOT NULL,
    cached INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    counted_tokens INTEGER NOT NULL,
    created TEXT NOT NULL,
    PRIMARY KEY (conversation, number)
);
CREATE TABLE waits (
    id TEXT PRIMARY KEY,
    run TEXT NOT NULL,
    step_key TEXT NOT NULL,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    detail TEXT NOT NULL,
    state TEXT NOT NULL,
    answer TEXT NOT NULL,
    unseen INTEGER NOT NULL,
    created TEXT NOT NULL,
    ordinal INTEGER NOT NULL
);
INSERT INTO "waits" VALUES('3177883089','47a090c7','write','approval','"Write /ROOT/failed/a.txt"','{"preview":"An invented claim.","remarks":[],"options":{},"digest":"c2415802a624852b808849c4e34383e8","redos_left":0,"redone":[]}','open','null',0,'2026-12-29T07:13:40.009899+00:00',0);
INSERT INTO "waits" VALUES('4c3b44f45f','78a6d29e','all[0].write','approval','"Write /ROOT/skipped/a.txt"','{"preview":"An invented claim.","remarks":[],"options":{},"digest":"b92b13778f32c04983381a653027cddd","redos_left":0,"redone":[]}','open','null',0,'2026-12-29T07:13:40.165279+00:00',0);
INSERT INTO "waits" VALUES('3b863e0f91','78a6d29e','all[1].write','approval','"Write /ROOT/skipped/b.txt"','{"preview":"An invented claim.","remarks":[],"options":{},"digest":"393705e26d6a24525e5ca279767f9cf5","redos_left":0,"redone":[]}','open','null',0,'2026-12-29T07:13:40.167489+00:00',0);
INSERT INTO "waits" VALUES('733d124796','d61a8c8a','draft','question','"What should it say?"','{"choices":[],"group":""}','open','null',0,'2026-12-29T07:13:40.186577+00:00',0);
CREATE TABLE workers (
    id TEXT PRIMARY KEY,
    machine TEXT NOT NULL,
    skills TEXT NOT NULL,
    seen_ms BIGINT NOT NULL
);
CREATE INDEX waits_by_step ON waits (run, step_key);
CREATE INDEX waits_open ON waits (run) WHERE state = 'open';
CREATE INDEX waits_unseen ON waits (run) WHERE unseen = 1;
CREATE INDEX conversations_by_run ON conversations (run);
CREATE INDEX proposals_by_run ON proposals (run, slot);
CREATE INDEX proposals_by_subject ON proposals /* PostgreSQL: USING hash */ (subject);
CREATE INDEX decisions_by_proposal ON decisions (proposal);
CREATE INDEX memories_by_agent ON memories (agent, created);
CREATE INDEX starts_by_target ON starts (target);
CREATE UNIQUE INDEX ledger_in_order ON ledger (skill, book, number);
CREATE INDEX effect_notes_by_proposal ON effect_notes (proposal);
CREATE INDEX runs_by_status ON runs (status, updated);
CREATE INDEX runs_by_move ON runs (moved);
CREATE INDEX runs_by_age ON runs (created, id);
CREATE INDEX runs_by_status_and_age ON runs (status, created, id);
CREATE INDEX proposals_by_state ON proposals (state);
CREATE INDEX decisions_by_time ON decisions (decided);
CREATE INDEX placements_active ON placements (run) WHERE asked > rested;
COMMIT;
