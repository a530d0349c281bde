BEGIN TRANSACTION;
CREATE TABLE blobs (
    hash TEXT PRIMARY KEY,
    content TEXT NOT NULL
);
INSERT INTO "blobs" VALUES('7da613ed8292e375f61bc299438c5ef828b9457abe7055e8c1ad1cd74cbcc517','"name: notes\ndescription: Turn saved pages and documents into verified notes.\ntriggers:\n  keywords:\n    - >-\n      summarise|sum up|tldr|tl dr|gist|distil|distill|condense|boil down|jot down|takeaways|notes\n      |总结|總結|总节|概括|归纳|提炼|提练|摘录|摘抄|速读|精读\n    - >-\n      take notes|make notes|write notes|into notes|notes on|notes from|notes for|study notes\n      |reading notes|summary of|study guide|cheat sheet|做笔记|记笔记|写笔记|成笔记|读书笔记\n      |学习笔记|做摘要|写摘要|成摘要|划重点|太长不看|知识卡片\n    - >-\n      key|main|important|core|essential|central|核心|主要|关键|中心\n      + points|ideas|insights|findings|arguments|bits|parts|lessons|观点|内容|信息|思想|结论|论点\n    - >-\n      summarise|summary|note|outline|highlights|overview|rundown|synopsis|bullet|nutshell\n      |short version|short of|shorten|too long|remember|worth keeping|cliff|crib|essence\n      |revise from|revision notes|takeaway|learnings|annotate|paraphrase|abridge|brief me|skim\n      |write up each|write up findings|briefly|break down|essentials|总结|笔记|筆記|比记|摘要\n      |摘记|概要|概述|大意|要点|重点|干货|精华|梳理|整理|消化|浓缩|沉淀|知识点|成提纲|列提纲\n      |复习提纲|成大纲|提要|纪要|缩成|精简|太长|看不完|有用的|主要讲|讲的是|讲的啥|说的啥\n      |说的什么|记下|摘出|导图|理一理|理一下|捋|提取|萃取|缩写|简述|简介|精要|讲了什么|讲什么\n      |讲了啥|讲啥|说了什么|说了啥\n      + {path}|article|page|post|document|doc|file|slides|meeting|interview|paper|essay|book\n      |ebook|chapter|pdf|report|lecture|talk|podcast|video|transcript|saved|bookmarks|clippings\n      |links|thesis|webinar|course|thread|reading|文章|长文|论文|文献|资料|文档|报告|研报|白皮书\n      |材料|讲义|教程|课程|会议|录音|访谈|帖子|回答|页面|文件|本书|电子书|课件|网课|讲座|演讲\n      |播客|视频|网页|收藏|书签|链接|这篇|每篇\n    - recap|digest|chew through + article|paper|book|chapter|pdf|lecture|talk|meeting\n    - >-\n      bookmarks|bookmarked|saved|starred|clipped|clippings|read later|reading list|pocket\n      |instapaper|收藏|书签|稍后读|剪藏|存的|存下\n      + go through|read|process|digest|extract|organise|notes|整理|过一遍|读|消化|提取|笔记\n    - >-\n      obsidian|vault|knowledge base|second brain|zettelkasten|知识库|笔记库\n      + {path}|into|file|article|存|放|整理|导入\n  examples:\n    - turn the articles I saved into notes\n    - pull out what matters in each of these documents, pages or slides\n    - condense this long whitepaper, study, interview, webinar, meeting or course\n    - I have a pile of links in my downloads folder and no time to read them\n    - what is this piece about, in brief\n    - 把收藏的文章整理成笔记\n    - 总结一下知乎回答、公众号文章、博客和帖子\n    - 读一下文件夹里的材料、教程或会议记录，把重点记下来\n    - 存了一堆网页没时间看，按章节提取内容\n  kinds: [document, article, link, folder, .srt, .vtt, .csv, .json, .zip]\ninputs:\n  sources: {type: paths, ask: \"Which files, folders or links?\"}\n  to: {type: folder, setting: vault, default: notes, description: Where approved notes go.}\n  selection: {type: json, default: {}, description: Which part of a list to take.}\n  concurrency: {type: integer, setting: concurrency, default: 8, description: Sources at a time.}\nsteps:\n  collect:\n    uses: sources.collect\n    with:\n      paths: \"{{ inputs.sources }}\"\n      exclude: [\"{{ inputs.to }}\"]\n      selection: \"{{ inputs.selection }}\"\n  vault:\n    uses: notes.survey\n    with: {folder: \"{{ inputs.to }}\"}\n  study:\n    each: \"{{ collect.sources }}\"\n    limit: \"{{ inputs.concurrency }}\"\n    steps:\n      read:\n        uses: sources.read\n        with: {source: \"{{ item }}\"}\n      admit:\n        uses: notes.admit\n        when: \"{{ read.success }}\"\n        with: {document: \"{{ read.document }}\", vault: \"{{ vault }}\"}\n      classify:\n        uses: notes.classify\n        owner: classifier\n        when: \"{{ admit.wanted }}\"\n        with: {document: \"{{ read.document }}\"}\n      distil:\n        uses: notes.distil\n        owner: note-taker\n        when: \"{{ admit.wanted }}\"\n        with: {document: \"{{ read.document }}\", feedback: \"{{ feedback }}\", edit: \"{{ edited }}\"}\n      verify:\n        uses: evidence.verify\n        owner: verifier\n        with: {claims: \"{{ distil.points }}\", against: \"{{ read.document }}\", require_quote: true}\n      propose:\n        uses: notes.propose\n        proposes: [file]\n        when: \"{{ distil.points or distil.extracts }}\"\n        with:\n          document: \"{{ read.document }}\"\n          admission: \"{{ admit }}\"\n          category: \"{{ classify.category }}\"\n          distilled: \"{{ distil }}\"\n          verdicts: \"{{ verify.verdicts }}\"\n          warnings: \"{{ verify.warnings }}\"\n          folder: \"{{ inputs.to }}\"\n          feedback: \"{{ feedback }}\"\n        on_reject: {back_to: distil, max: 5}\noutputs:\n  notes:\n    uses: notes.list_notes\n    with: &record {collected: \"{{ collect }}\", study: \"{{ study }}\", run: \"{{ run }}\"}\n  skipped: {uses: notes.list_skipped, with: *record}\n  summary: {uses: notes.summarise, with: *record}\nviews:\n  stages: {uses: notes.stage_files, with: *record}\n"');
INSERT INTO "blobs" VALUES('d6dc840adcf9e9c4d95369ecec3248e45bbd0abf6a03702887ef20ec8d74e653','{"title":"Ferry review","points":[{"id":"1","claim":"The harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet.","verdict":"unconfirmed","reason":"An extract: quoted word for word, not a verified claim.","quote":"The harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet.","source":0,"start":14,"end":144,"place":"paragraph 2","refused":false,"option":null,"opinion":false,"extract":true},{"id":"2","claim":"The review draws on ticket records and on interviews with the crews.","verdict":"unconfirmed","reason":"An extract: quoted word for word, not a verified claim.","quote":"The review draws on ticket records and on interviews with the crews.","source":0,"start":145,"end":213,"place":"paragraph 2","refused":false,"option":null,"opinion":false,"extract":true},{"id":"3","claim":"The authority will publish a second review in the autumn, once the new pier has been in use for a full season.","verdict":"unconfirmed","reason":"An extract: quoted word for word, not a verified claim.","quote":"The authority will publish a second review in the autumn, once the new pier has been in use for a full season.","source":0,"start":287,"end":397,"place":"paragraph 5","refused":false,"option":null,"opinion":false,"extract":true}],"sources":[{"location":"/ROOT/saved/struck-text.html","text":"Ferry review\n\nThe harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet. The review draws on ticket records and on interviews with the crews.\n\nDogs are not allowed on deck.\n\nA monthly pass costs $90 $60 from June.\n\nThe authority will publish a second review in the autumn, once the new pier has been in use for a full season. Until then the timetable stays as it is, and no route will be withdrawn.","title":"Ferry review","media":"article","origin":"text","method":"html:trafilatura","language":"en","sha256":"6ca28a27e576d6fbf5b3f1be503d79e6271437d396c3e5e46ef634fc40c9a475","author":"","link":"","date":"","tags":[],"marks":[{"offset":0,"kind":"heading","label":"Ferry review"}],"gaps":[],"blocks":[]}],"category":"supplement","categories":{"learn":{"en":"Learn","zh":"学习"},"borrow":{"en":"Borrow","zh":"借鉴"},"supplement":{"en":"Supplement","zh":"内容补充"},"archive":{"en":"Archive","zh":"可归档"}},"editable":"points","text":"","context":{"gaps":[]},"searchable":true}');
INSERT INTO "blobs" VALUES('9a6831dc8711c2cb67ed48300555199af42554ce613cd1b81f8c52d603b2e321','{"notes":[{"source":"/ROOT/saved/struck-text.html","title":"Ferry review","id":"gw-edf3169a291a","category":"supplement","points":[{"id":"1","claim":"The harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet.","verdict":"unconfirmed","score":1.0,"quote":"The harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet.","reason":"An extract: quoted word for word, not a verified claim.","source":"/ROOT/saved/struck-text.html","start":14,"end":144,"place":"paragraph 2","layers":[],"origin":"text","extract":true},{"id":"2","claim":"The review draws on ticket records and on interviews with the crews.","verdict":"unconfirmed","score":1.0,"quote":"The review draws on ticket records and on interviews with the crews.","reason":"An extract: quoted word for word, not a verified claim.","source":"/ROOT/saved/struck-text.html","start":145,"end":213,"place":"paragraph 2","layers":[],"origin":"text","extract":true},{"id":"3","claim":"The authority will publish a second review in the autumn, once the new pier has been in use for a full season.","verdict":"unconfirmed","score":1.0,"quote":"The authority will publish a second review in the autumn, once the new pier has been in use for a full season.","reason":"An extract: quoted word for word, not a verified claim.","source":"/ROOT/saved/struck-text.html","start":287,"end":397,"place":"paragraph 5","layers":[],"origin":"text","extract":true}],"gaps":[],"proposal":"4fea23b3dc","state":"pending","path":"/ROOT/vault/Supplement/Ferry review (6).md"}],"skipped":[],"summary":[{"en":"Notes: 1 (1 waiting, 0 saved)","zh":"笔记：1 篇（待确认 1，已保存 0）"},{"en":"Sentences quoted: 3","zh":"摘录句子：3 条"},{"en":"Sources skipped: 0","zh":"跳过的来源：0 个"},{"en":"No model was chosen, so the notes are extracts: quoted sentences, not verified claims. For written and verified notes, run `gatework setup` or pass --model.","zh":"尚未选择模型，因此笔记是原文摘录，并非经过核查的论断。想要提炼并核查过的笔记，请运行 `gatework setup` 或加上 --model。"}]}');
INSERT INTO "blobs" VALUES('17d57b78c73668f2309aab250139065b1c95936ac6e04793163b6d9f37919f50','{"notes":[{"source":"/ROOT/saved/struck-text.html","title":"Ferry review","id":"gw-edf3169a291a","category":"supplement","points":[{"id":"1","claim":"The harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet.","verdict":"unconfirmed","score":1.0,"quote":"The harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet.","reason":"An extract: quoted word for word, not a verified claim.","source":"/ROOT/saved/struck-text.html","start":14,"end":144,"place":"paragraph 2","layers":[],"origin":"text","extract":true},{"id":"2","claim":"The review draws on ticket records and on interviews with the crews.","verdict":"unconfirmed","score":1.0,"quote":"The review draws on ticket records and on interviews with the crews.","reason":"An extract: quoted word for word, not a verified claim.","source":"/ROOT/saved/struck-text.html","start":145,"end":213,"place":"paragraph 2","layers":[],"origin":"text","extract":true},{"id":"3","claim":"The authority will publish a second review in the autumn, once the new pier has been in use for a full season.","verdict":"unconfirmed","score":1.0,"quote":"The authority will publish a second review in the autumn, once the new pier has been in use for a full season.","reason":"An extract: quoted word for word, not a verified claim.","source":"/ROOT/saved/struck-text.html","start":287,"end":397,"place":"paragraph 5","layers":[],"origin":"text","extract":true}],"gaps":[],"proposal":"4fea23b3dc","state":"applied","path":"/ROOT/vault/Supplement/Ferry review (6).md"}],"skipped":[],"summary":[{"en":"Notes: 1 (0 waiting, 1 saved)","zh":"笔记：1 篇（待确认 0，已保存 1）"},{"en":"Sentences quoted: 3","zh":"摘录句子：3 条"},{"en":"Saved in: /ROOT/vault","zh":"保存位置：/ROOT/vault"},{"en":"Sources skipped: 0","zh":"跳过的来源：0 个"},{"en":"No model was chosen, so the notes are extracts: quoted sentences, not verified claims. For written and verified notes, run `gatework setup` or pass --model.","zh":"尚未选择模型，因此笔记是原文摘录，并非经过核查的论断。想要提炼并核查过的笔记，请运行 `gatework setup` 或加上 --model。"}]}');
INSERT INTO "blobs" VALUES('f94c65665b8107c8861fff2e74f890018c9dca2da9e4a26c19ac1bc141a55f12','{"title":"Ferry review","points":[{"id":"1","claim":"The harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet.","verdict":"unconfirmed","reason":"An extract: quoted word for word, not a verified claim.","quote":"The harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet.","source":0,"start":14,"end":144,"place":"paragraph 2","refused":false,"option":null,"opinion":false,"extract":true},{"id":"2","claim":"The review draws on ticket records and on interviews with the crews.","verdict":"unconfirmed","reason":"An extract: quoted word for word, not a verified claim.","quote":"The review draws on ticket records and on interviews with the crews.","source":0,"start":145,"end":213,"place":"paragraph 2","refused":false,"option":null,"opinion":false,"extract":true},{"id":"3","claim":"The share of late sailings was of the total, and the tank holds litres.","verdict":"unconfirmed","reason":"An extract: quoted word for word, not a verified claim.","quote":"The share of late sailings was of the total, and the tank holds litres.","source":0,"start":215,"end":286,"place":"paragraph 3","refused":false,"option":null,"opinion":false,"extract":true},{"id":"4","claim":"The authority will publish a second review in the autumn, once the new pier has been in use for a full season.","verdict":"unconfirmed","reason":"An extract: quoted word for word, not a verified claim.","quote":"The authority will publish a second review in the autumn, once the new pier has been in use for a full season.","source":0,"start":288,"end":398,"place":"paragraph 4","refused":false,"option":null,"opinion":false,"extract":true}],"sources":[{"location":"/ROOT/saved/math-mathml.html","text":"Ferry review\n\nThe harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet. The review draws on ticket records and on interviews with the crews.\n\nThe share of late sailings was of the total, and the tank holds litres.\n\nThe authority will publish a second review in the autumn, once the new pier has been in use for a full season. Until then the timetable stays as it is, and no route will be withdrawn.","title":"Ferry review","media":"article","origin":"text","method":"html:trafilatura","language":"en","sha256":"7e297c23306b64fe813aef1dbba61e7374821f23f989dccdf19b98ad86cec389","author":"","link":"","date":"","tags":[],"marks":[{"offset":0,"kind":"heading","label":"Ferry review"}],"gaps":[],"blocks":[]}],"category":"supplement","categories":{"learn":{"en":"Learn","zh":"学习"},"borrow":{"en":"Borrow","zh":"借鉴"},"supplement":{"en":"Supplement","zh":"内容补充"},"archive":{"en":"Archive","zh":"可归档"}},"editable":"points","text":"","context":{"gaps":[]},"searchable":true}');
INSERT INTO "blobs" VALUES('4aff972deadf957003a5764be297512eb5fd98fd3192c1a728e05fcafebb4228','{"source":"/ROOT/saved/math-mathml.html","title":"Ferry review","id":"gw-144705384130","category":"supplement","points":[{"id":"1","claim":"The harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet.","verdict":"unconfirmed","score":1.0,"quote":"The harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet.","reason":"An extract: quoted word for word, not a verified claim.","source":"/ROOT/saved/math-mathml.html","start":14,"end":144,"place":"paragraph 2","layers":[],"origin":"text","extract":true},{"id":"2","claim":"The review draws on ticket records and on interviews with the crews.","verdict":"unconfirmed","score":1.0,"quote":"The review draws on ticket records and on interviews with the crews.","reason":"An extract: quoted word for word, not a verified claim.","source":"/ROOT/saved/math-mathml.html","start":145,"end":213,"place":"paragraph 2","layers":[],"origin":"text","extract":true},{"id":"3","claim":"The share of late sailings was of the total, and the tank holds litres.","verdict":"unconfirmed","score":1.0,"quote":"The share of late sailings was of the total, and the tank holds litres.","reason":"An extract: quoted word for word, not a verified claim.","source":"/ROOT/saved/math-mathml.html","start":215,"end":286,"place":"paragraph 3","layers":[],"origin":"text","extract":true},{"id":"4","claim":"The authority will publish a second review in the autumn, once the new pier has been in use for a full season.","verdict":"unconfirmed","score":1.0,"quote":"The authority will publish a second review in the autumn, once the new pier has been in use for a full season.","reason":"An extract: quoted word for word, not a verified claim.","source":"/ROOT/saved/math-mathml.html","start":288,"end":398,"place":"paragraph 4","layers":[],"origin":"text","extract":true}],"gaps":[],"proposal":"259b166e50","state":"pending","path":"/ROOT/vault/Supplement/Ferry review (7).md"}');
CREATE TABLE budgets (
    run TEXT PRIMARY KEY,
    limits TEXT NOT NULL DEFAULT '{}',
    seconds DOUBLE PRECISION NOT NULL DEFAULT 0
);
INSERT INTO "budgets" VALUES('6f11fab4','{}',2.52796531800004231627e+00);
INSERT INTO "budgets" VALUES('65866193','{}',1.56058263999966584378e-01);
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
INSERT INTO "decisions" VALUES('df0af10bc4a44bfc8cbd17969663b99d','4fea23b3dc','approved','d7be76675833f23ecf5b250f137d811e','someone','python',0,'""','','2026-12-29T06:24:13.469966+00:00');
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
INSERT INTO "extractions" VALUES('6ca28a27e576d6fbf5b3f1be503d79e6271437d396c3e5e46ef634fc40c9a475','html','23f9dc97e7346c26','{"location": "", "text": "Ferry review\n\nThe harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet. The review draws on ticket records and on interviews with the crews.\n\nDogs are not allowed on deck.\n\nA monthly pass costs $90 $60 from June.\n\nThe authority will publish a second review in the autumn, once the new pier has been in use for a full season. Until then the timetable stays as it is, and no route will be withdrawn.", "title": "Ferry review", "media": "article", "origin": "text", "method": "html:trafilatura", "language": "en", "sha256": "", "author": "", "link": "", "date": "", "tags": [], "marks": [{"offset": 0, "kind": "heading", "label": "Ferry review"}], "gaps": [], "blocks": []}','2026-12-29 06:24:13');
INSERT INTO "extractions" VALUES('7e297c23306b64fe813aef1dbba61e7374821f23f989dccdf19b98ad86cec389','html','23f9dc97e7346c26','{"location": "", "text": "Ferry review\n\nThe harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet. The review draws on ticket records and on interviews with the crews.\n\nThe share of late sailings was of the total, and the tank holds litres.\n\nThe authority will publish a second review in the autumn, once the new pier has been in use for a full season. Until then the timetable stays as it is, and no route will be withdrawn.", "title": "Ferry review", "media": "article", "origin": "text", "method": "html:trafilatura", "language": "en", "sha256": "", "author": "", "link": "", "date": "", "tags": [], "marks": [{"offset": 0, "kind": "heading", "label": "Ferry review"}], "gaps": [], "blocks": []}','2026-12-29 06:24:13');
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
INSERT INTO "outputs" VALUES('6f11fab4','{"$blob":"17d57b78c73668f2309aab250139065b1c95936ac6e04793163b6d9f37919f50"}','"/ROOT/home/runs/2026-12-29-struck-text"');
INSERT INTO "outputs" VALUES('65866193','{"notes":[{"$blob":"4aff972deadf957003a5764be297512eb5fd98fd3192c1a728e05fcafebb4228"}],"skipped":[],"summary":[{"en":"Notes: 1 (1 waiting, 0 saved)","zh":"笔记：1 篇（待确认 1，已保存 0）"},{"en":"Sentences quoted: 4","zh":"摘录句子：4 条"},{"en":"Sources skipped: 0","zh":"跳过的来源：0 个"},{"en":"No model was chosen, so the notes are extracts: quoted sentences, not verified claims. For written and verified notes, run `gatework setup` or pass --model.","zh":"尚未选择模型，因此笔记是原文摘录，并非经过核查的论断。想要提炼并核查过的笔记，请运行 `gatework setup` 或加上 --model。"}]}','"/ROOT/home/runs/2026-12-29-math-mathml"');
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
INSERT INTO "proposals" VALUES('4fea23b3dc','6f11fab4','study[0].propose','study[0].propose','gw-edf3169a291a','applied','{"kind":"file","title":"Supplement/Ferry review (6).md","change":{"folder":"/ROOT/vault","path":"Supplement/Ferry review (6).md","text":"---\nid: gw-edf3169a291a\ntitle: \"Ferry review\"\nsource: \"/ROOT/saved/struck-text.html\"\nauthor:\nlink:\ndate:\ncategory: supplement\ntags: [\"gatework\", \"supplement\"]\nkind: extract\norigin: text\nmodel: \"offline\"\n---\n\n# Ferry review\n\n*These are extracts: sentences chosen by rule and quoted word for word, not verified claims.*\n\n> The harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet.\n>\n> — paragraph 2\n\n> The review draws on ticket records and on interviews with the crews.\n>\n> — paragraph 2\n\n> The authority will publish a second review in the autumn, once the new pier has been in use for a full season.\n>\n> — paragraph 5\n"},"name":"","subject":"gw-edf3169a291a","remarks":[],"options":{},"needs_option":false,"page":""}','null','d7be76675833f23ecf5b250f137d811e','[]','{"path":"/ROOT/vault/Supplement/Ferry review (6).md","sha256":"/NOTE_SHA256"}','','2026-12-29T06:24:13.406541+00:00');
INSERT INTO "proposals" VALUES('259b166e50','65866193','study[0].propose','study[0].propose','gw-144705384130','pending','{"kind":"file","title":"Supplement/Ferry review (7).md","change":{"folder":"/ROOT/vault","path":"Supplement/Ferry review (7).md","text":"---\nid: gw-144705384130\ntitle: \"Ferry review\"\nsource: \"/ROOT/saved/math-mathml.html\"\nauthor:\nlink:\ndate:\ncategory: supplement\ntags: [\"gatework\", \"supplement\"]\nkind: extract\norigin: text\nmodel: \"offline\"\n---\n\n# Ferry review\n\n*These are extracts: sentences chosen by rule and quoted word for word, not verified claims.*\n\n> The harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet.\n>\n> — paragraph 2\n\n> The review draws on ticket records and on interviews with the crews.\n>\n> — paragraph 2\n\n> The share of late sailings was of the total, and the tank holds litres.\n>\n> — paragraph 3\n\n> The authority will publish a second review in the autumn, once the new pier has been in use for a full season.\n>\n> — paragraph 4\n"},"name":"","subject":"gw-144705384130","remarks":[],"options":{},"needs_option":false,"page":""}','null','8250ec59726a02cde5e4da9caf2284f2','[]','null','','2026-12-29T06:24:13.677399+00:00');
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
INSERT INTO "reservations" VALUES('6f11fab4','8c0811f51d1f608a573836bebc7a2275','"/ROOT/saved/struck-text.html"');
INSERT INTO "reservations" VALUES('6f11fab4','285eacd6825be0223f3c37998caed646','"gw-edf3169a291a"');
INSERT INTO "reservations" VALUES('65866193','9069e45214064ebfcfe776aade64765c','"/ROOT/saved/math-mathml.html"');
INSERT INTO "reservations" VALUES('65866193','25e6a66fdc84f4c9243d2137be5281da','"gw-144705384130"');
CREATE TABLE reviews (
    proposal TEXT PRIMARY KEY,
    heading TEXT NOT NULL,
    review TEXT NOT NULL,
    searchable INTEGER NOT NULL,
    edit TEXT NOT NULL DEFAULT 'null'
);
INSERT INTO "reviews" VALUES('4fea23b3dc','{"effect":"file","title":"Ferry review","category":"supplement","label":{"en":"Supplement","zh":"内容补充"},"counts":{}}','{"$blob":"d6dc840adcf9e9c4d95369ecec3248e45bbd0abf6a03702887ef20ec8d74e653"}',1,'null');
INSERT INTO "reviews" VALUES('259b166e50','{"effect":"file","title":"Ferry review","category":"supplement","label":{"en":"Supplement","zh":"内容补充"},"counts":{}}','{"$blob":"f94c65665b8107c8861fff2e74f890018c9dca2da9e4a26c19ac1bc141a55f12"}',1,'null');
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
INSERT INTO "run_events" VALUES('6f11fab4',0,'done','collect','{"sources":[{"location":"/ROOT/saved/struck-text.html","title":"struck-text","media":"article","tags":[],"saved":"","author":"","content":""}],"skipped":[],"left_out":0}','2026-12-29T06:24:10.985575+00:00',1.79852545097692108149e+09,1.79852545098527908328e+09);
INSERT INTO "run_events" VALUES('6f11fab4',1,'expanded','study','{"items": ["{\"location\":\"/ROOT/saved/struck-text.html\",\"title\":\"struck-text\",\"media\":\"article\",\"tags\":[],\"saved\":\"\",\"author\":\"\",\"content\":\"\"}"], "limit": 8}','2026-12-29T06:24:10.997716+00:00',1.79852545099705648417e+09,1.79852545099722337723e+09);
INSERT INTO "run_events" VALUES('6f11fab4',2,'done','vault','{"gw-8571cb9811c0":[{"path":"/ROOT/vault/Archive/Ferry.md","extract":true}],"gw-9f4599a96f53":[{"path":"/ROOT/vault/Archive/pdf-form.md","extract":true}],"gw-6ae2a42c6373":[{"path":"/ROOT/vault/Borrow/Ferry review.md","extract":false}],"gw-460acf56836a":[{"path":"/ROOT/vault/Borrow/Why sleep matters.md","extract":false}],"gw-c28cad865670":[{"path":"/ROOT/vault/Supplement/Ferry review (2).md","extract":true}],"gw-fcf35ffe1675":[{"path":"/ROOT/vault/Supplement/Ferry review (3).md","extract":true}],"gw-e9f0cfb89642":[{"path":"/ROOT/vault/Supplement/Ferry review (4).md","extract":true}],"gw-c0fc25dcb258":[{"path":"/ROOT/vault/Supplement/Ferry review (5).md","extract":true}],"gw-95e662db3f53":[{"path":"/ROOT/vault/Supplement/Ferry review.md","extract":true}],"gw-26d3c2ebce1c":[{"path":"/ROOT/vault/Supplement/Review.md","extract":true}],"gw-1262a96ed91c":[{"path":"/ROOT/vault/Supplement/pdf-line-numbers.md","extract":true}],"gw-b9057fa2277a":[{"path":"/ROOT/vault/Supplement/pdf-watermark.md","extract":true}]}','2026-12-29T06:24:10.998009+00:00',1.79852545097774982451e+09,1.79852545099750900274e+09);
INSERT INTO "run_events" VALUES('6f11fab4',3,'done','study[0].read','{"success":true,"document":{"location":"/ROOT/saved/struck-text.html","text":"Ferry review\n\nThe harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet. The review draws on ticket records and on interviews with the crews.\n\nDogs are not allowed on deck.\n\nA monthly pass costs $90 $60 from June.\n\nThe authority will publish a second review in the autumn, once the new pier has been in use for a full season. Until then the timetable stays as it is, and no route will be withdrawn.","title":"Ferry review","media":"article","origin":"text","method":"html:trafilatura","language":"en","sha256":"6ca28a27e576d6fbf5b3f1be503d79e6271437d396c3e5e46ef634fc40c9a475","author":"","link":"","date":"","tags":[],"marks":[{"offset":0,"kind":"heading","label":"Ferry review"}],"gaps":[],"blocks":[]},"code":"","reason":null}','2026-12-29T06:24:13.347371+00:00',1.79852545100087070472e+09,1.79852545334709477422e+09);
INSERT INTO "run_events" VALUES('6f11fab4',4,'done','study[0].admit','{"id":"gw-edf3169a291a","wanted":true,"earlier":[],"code":"","reason":null}','2026-12-29T06:24:13.361432+00:00',1.79852545335038161277e+09,1.79852545336108160024e+09);
INSERT INTO "run_events" VALUES('6f11fab4',5,'done','study[0].classify','{"category":"supplement","reason":"No clear sign of a method, a study or a passing notice, so it is kept as background.","by_rules":true}','2026-12-29T06:24:13.376598+00:00',1.79852545336485052105e+09,1.79852545337279820436e+09);
INSERT INTO "run_events" VALUES('6f11fab4',6,'done','study[0].distil','{"points":[],"extracts":[[14,144],[145,213],[287,397]],"why_fewer":null,"gaps":[],"refile":""}','2026-12-29T06:24:13.381074+00:00',1.79852545337286424641e+09,1.7985254533762896061e+09);
INSERT INTO "run_events" VALUES('6f11fab4',7,'done','study[0].verify','{"verdicts":[],"warnings":[],"unavailable":null}','2026-12-29T06:24:13.387175+00:00',1.79852545338229393963e+09,1.79852545338693857197e+09);
INSERT INTO "run_events" VALUES('6f11fab4',8,'waiting','study[0].propose','null','2026-12-29T06:24:13.413871+00:00',1.79852545339436364173e+09,1.7985254534134113789e+09);
INSERT INTO "run_events" VALUES('6f11fab4',9,'woken','study[0].propose','null','2026-12-29T06:24:13.491549+00:00',NULL,NULL);
INSERT INTO "run_events" VALUES('6f11fab4',10,'done','study[0].propose','{"reason":null}','2026-12-29T06:24:13.501401+00:00',1.79852545349693441392e+09,1.79852545350116658218e+09);
INSERT INTO "run_events" VALUES('65866193',0,'done','collect','{"sources":[{"location":"/ROOT/saved/math-mathml.html","title":"math-mathml","media":"article","tags":[],"saved":"","author":"","content":""}],"skipped":[],"left_out":0}','2026-12-29T06:24:13.593692+00:00',1.79852545358507728574e+09,1.79852545359324908253e+09);
INSERT INTO "run_events" VALUES('65866193',1,'done','vault','{"gw-8571cb9811c0":[{"path":"/ROOT/vault/Archive/Ferry.md","extract":true}],"gw-9f4599a96f53":[{"path":"/ROOT/vault/Archive/pdf-form.md","extract":true}],"gw-6ae2a42c6373":[{"path":"/ROOT/vault/Borrow/Ferry review.md","extract":false}],"gw-460acf56836a":[{"path":"/ROOT/vault/Borrow/Why sleep matters.md","extract":false}],"gw-c28cad865670":[{"path":"/ROOT/vault/Supplement/Ferry review (2).md","extract":true}],"gw-fcf35ffe1675":[{"path":"/ROOT/vault/Supplement/Ferry review (3).md","extract":true}],"gw-e9f0cfb89642":[{"path":"/ROOT/vault/Supplement/Ferry review (4).md","extract":true}],"gw-c0fc25dcb258":[{"path":"/ROOT/vault/Supplement/Ferry review (5).md","extract":true}],"gw-edf3169a291a":[{"path":"/ROOT/vault/Supplement/Ferry review (6).md","extract":true}],"gw-95e662db3f53":[{"path":"/ROOT/vault/Supplement/Ferry review.md","extract":true}],"gw-26d3c2ebce1c":[{"path":"/ROOT/vault/Supplement/Review.md","extract":true}],"gw-1262a96ed91c":[{"path":"/ROOT/vault/Supplement/pdf-line-numbers.md","extract":true}],"gw-b9057fa2277a":[{"path":"/ROOT/vault/Supplement/pdf-watermark.md","extract":true}]}','2026-12-29T06:24:13.593899+00:00',1.79852545358584737771e+09,1.79852545359341168401e+09);
INSERT INTO "run_events" VALUES('65866193',2,'expanded','study','{"items": ["{\"location\":\"/ROOT/saved/math-mathml.html\",\"title\":\"math-mathml\",\"media\":\"article\",\"tags\":[],\"saved\":\"\",\"author\":\"\",\"content\":\"\"}"], "limit": 8}','2026-12-29T06:24:13.597364+00:00',1.79852545359698104852e+09,1.79852545359714627261e+09);
INSERT INTO "run_events" VALUES('65866193',3,'done','study[0].read','{"success":true,"document":{"location":"/ROOT/saved/math-mathml.html","text":"Ferry review\n\nThe harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet. The review draws on ticket records and on interviews with the crews.\n\nThe share of late sailings was of the total, and the tank holds litres.\n\nThe authority will publish a second review in the autumn, once the new pier has been in use for a full season. Until then the timetable stays as it is, and no route will be withdrawn.","title":"Ferry review","media":"article","origin":"text","method":"html:trafilatura","language":"en","sha256":"7e297c23306b64fe813aef1dbba61e7374821f23f989dccdf19b98ad86cec389","author":"","link":"","date":"","tags":[],"marks":[{"offset":0,"kind":"heading","label":"Ferry review"}],"gaps":[],"blocks":[]},"code":"","reason":null}','2026-12-29T06:24:13.629520+00:00',1.79852545360082101823e+09,1798525453.62914);
INSERT INTO "run_events" VALUES('65866193',4,'done','study[0].admit','{"id":"gw-144705384130","wanted":true,"earlier":[],"code":"","reason":null}','2026-12-29T06:24:13.637160+00:00',1.79852545363291454311e+09,1.7985254536369097233e+09);
INSERT INTO "run_events" VALUES('65866193',5,'done','study[0].classify','{"category":"supplement","reason":"No clear sign of a method, a study or a passing notice, so it is kept as background.","by_rules":true}','2026-12-29T06:24:13.657004+00:00',1.79852545364104986192e+09,1.79852545364923024177e+09);
INSERT INTO "run_events" VALUES('65866193',6,'done','study[0].distil','{"points":[],"extracts":[[14,144],[145,213],[215,286],[288,398]],"why_fewer":null,"gaps":[],"refile":""}','2026-12-29T06:24:13.657226+00:00',1.79852545364928364753e+09,1.79852545365244269369e+09);
INSERT INTO "run_events" VALUES('65866193',7,'done','study[0].verify','{"verdicts":[],"warnings":[],"unavailable":null}','2026-12-29T06:24:13.662603+00:00',1.79852545366098833089e+09,1.7985254536624042988e+09);
INSERT INTO "run_events" VALUES('65866193',8,'waiting','study[0].propose','null','2026-12-29T06:24:13.689979+00:00',1.79852545366481423377e+09,1.79852545368952298166e+09);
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
INSERT INTO "runs" VALUES('6f11fab4','notes','"/CLONE/src/gatework/skills/notes/workflows/notes.yaml"','{"$blob":"7da613ed8292e375f61bc299438c5ef828b9457abe7055e8c1ad1cd74cbcc517"}','[]','done','"runs/2026-12-29-struck-text"','{"sources":["/ROOT/saved/struck-text.html"],"to":"/ROOT/vault","selection":{"folders":[],"since":"","limit":null,"read_as":"auto"},"concurrency":8}','{"model":{"name":"offline","base_url":"","context_tokens":0},"judge":{"model":{"name":"offline","base_url":"","context_tokens":0},"named":false,"own_server":false},"language":null,"again":false,"skill":"notes","typed":[]}','""','2026-12-29T06:24:10.935058+00:00','2026-12-29T06:24:13.504903+00:00',16);
INSERT INTO "runs" VALUES('65866193','notes','"/CLONE/src/gatework/skills/notes/workflows/notes.yaml"','{"$blob":"7da613ed8292e375f61bc299438c5ef828b9457abe7055e8c1ad1cd74cbcc517"}','[]','waiting','"runs/2026-12-29-math-mathml"','{"sources":["/ROOT/saved/math-mathml.html"],"to":"/ROOT/vault","selection":{"folders":[],"since":"","limit":null,"read_as":"auto"},"concurrency":8}','{"model":{"name":"offline","base_url":"","context_tokens":0},"judge":{"model":{"name":"offline","base_url":"","context_tokens":0},"named":false,"own_server":false},"language":null,"again":false,"skill":"notes","typed":[]}','""','2026-12-29T06:24:13.565109+00:00','2026-12-29T06:24:13.693034+00:00',27);
CREATE TABLE saved_views (
    run TEXT PRIMARY KEY,
    digests TEXT NOT NULL
);
INSERT INTO "saved_views" VALUES('6f11fab4','{"00-intake.md":"d6d5b90d886f2ba6c0597f4d7cf2af91f53855d6d099f24321b0d1d8df1ff005","01-classification.md":"a9dc580e1578dee3a36e0d458a7675c23dd0eb3bdc3af78ea8016b87e43ac136","02-notes.md":"9f2f8a499d1b9b6bd30d501593af5c56fc1a43df612508ce0a4fee0f12966d44","03-verification.md":"562415a0d4ca8ec7bc7cbec38024efeff08ecdd4cb63cf5a55248766d990a74e","04-proposals.md":"88309b918ca6bd38f129862f3717b51cfa673f3925612e00c65289a5d55daede"}');
INSERT INTO "saved_views" VALUES('65866193','{"00-intake.md":"3f8ff34c85dc4d7666cae9f12796509aea678578b377a29a8ed0c61d24421774","01-classification.md":"a9dc580e1578dee3a36e0d458a7675c23dd0eb3bdc3af78ea8016b87e43ac136","02-notes.md":"8658e489797308af0ca844ac3ca2cd363c5eae161d476473092f7d3735defefb","03-verification.md":"562415a0d4ca8ec7bc7cbec38024efeff08ecdd4cb63cf5a55248766d990a74e","04-proposals.md":"cf133065fce53183d1cb74da9059764a8330070909c6799679840789114036ce"}');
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
INSERT INTO "starts" VALUES('6f11fab4','','{"given":{"sources":["/ROOT/saved/struck-text.html"],"to":"/ROOT/vault","selection":{"folders":[],"since":"","limit":null,"read_as":"auto"}},"by":"someone","in_person":true,"override":"","asked":[]}','[{"name":"load","state":"done","says":{"en":"notes; agents: classifier, note-taker","zh":"notes；智能体：classifier, note-taker"},"facts":{"workflow":"notes","agents":["classifier","note-taker"],"routed":null}},{"name":"key","state":"done","says":{"en":"none","zh":"无"},"facts":{"key":""}},{"name":"collect","state":"done","says":{"en":"given: sources, to, selection; from the settings: concurrency","zh":"已提供：sources, to, selection；来自设置：concurrency"},"facts":{"given":["sources","to","selection"],"asked":[],"setting":["concurrency"],"default":[],"missing":[]}},{"name":"infer","state":"done","says":{"en":"none","zh":"无"},"facts":{"inferred":{}}},{"name":"gate","state":"done","says":{"en":"none","zh":"无"},"facts":{"checks":[],"reviewers":[],"overrides":[]}},{"name":"dispatch","state":"done","says":{"en":"to notes of the skill notes","zh":"交给技能 notes 的 notes"},"facts":{"workflow":"notes","skill":"notes"}}]');
INSERT INTO "starts" VALUES('65866193','','{"given":{"sources":["/ROOT/saved/math-mathml.html"],"to":"/ROOT/vault","selection":{"folders":[],"since":"","limit":null,"read_as":"auto"}},"by":"someone","in_person":true,"override":"","asked":[]}','[{"name":"load","state":"done","says":{"en":"notes; agents: classifier, note-taker","zh":"notes；智能体：classifier, note-taker"},"facts":{"workflow":"notes","agents":["classifier","note-taker"],"routed":null}},{"name":"key","state":"done","says":{"en":"none","zh":"无"},"facts":{"key":""}},{"name":"collect","state":"done","says":{"en":"given: sources, to, selection; from the settings: concurrency","zh":"已提供：sources, to, selection；来自设置：concurrency"},"facts":{"given":["sources","to","selection"],"asked":[],"setting":["concurrency"],"default":[],"missing":[]}},{"name":"infer","state":"done","says":{"en":"none","zh":"无"},"facts":{"inferred":{}}},{"name":"gate","state":"done","says":{"en":"none","zh":"无"},"facts":{"checks":[],"reviewers":[],"overrides":[]}},{"name":"dispatch","state":"done","says":{"en":"to notes of the skill notes","zh":"交给技能 notes 的 notes"},"facts":{"workflow":"notes","skill":"notes"}}]');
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
INSERT INTO "waits" VALUES('4fea23b3dc','6f11fab4','study[0].propose','approval','"Supplement/Ferry review (6).md"','{"preview":"---\nid: gw-edf3169a291a\ntitle: \"Ferry review\"\nsource: \"/ROOT/saved/struck-text.html\"\nauthor:\nlink:\ndate:\ncategory: supplement\ntags: [\"gatework\", \"supplement\"]\nkind: extract\norigin: text\nmodel: \"offline\"\n---\n\n# Ferry review\n\n*These are extracts: sentences chosen by rule and quoted word for word, not verified claims.*\n\n> The harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet.\n>\n> — paragraph 2\n\n> The review draws on ticket records and on interviews with the crews.\n>\n> — paragraph 2\n\n> The authority will publish a second review in the autumn, once the new pier has been in use for a full season.\n>\n> — paragraph 5\n","remarks":[],"options":{},"digest":"d7be76675833f23ecf5b250f137d811e","redos_left":5,"redone":["distil","verify","propose"]}','settled','null',0,'2026-12-29T06:24:13.413566+00:00',0);
INSERT INTO "waits" VALUES('259b166e50','65866193','study[0].propose','approval','"Supplement/Ferry review (7).md"','{"preview":"---\nid: gw-144705384130\ntitle: \"Ferry review\"\nsource: \"/ROOT/saved/math-mathml.html\"\nauthor:\nlink:\ndate:\ncategory: supplement\ntags: [\"gatework\", \"supplement\"]\nkind: extract\norigin: text\nmodel: \"offline\"\n---\n\n# Ferry review\n\n*These are extracts: sentences chosen by rule and quoted word for word, not verified claims.*\n\n> The harbour authority published its yearly review of the ferry service this week, covering fares, fuel and the state of the fleet.\n>\n> — paragraph 2\n\n> The review draws on ticket records and on interviews with the crews.\n>\n> — paragraph 2\n\n> The share of late sailings was of the total, and the tank holds litres.\n>\n> — paragraph 3\n\n> The authority will publish a second review in the autumn, once the new pier has been in use for a full season.\n>\n> — paragraph 4\n","remarks":[],"options":{},"digest":"8250ec59726a02cde5e4da9caf2284f2","redos_left":5,"redone":["distil","verify","propose"]}','open','null',0,'2026-12-29T06:24:13.689799+00:00',0);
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
