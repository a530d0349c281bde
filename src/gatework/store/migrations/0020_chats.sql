-- The console's chats. `holder` is the token that began one, and is empty for the owner.
CREATE TABLE chats (
    id TEXT PRIMARY KEY,
    holder TEXT NOT NULL,
    agent TEXT NOT NULL,
    title TEXT NOT NULL,
    updated TEXT NOT NULL
);
CREATE INDEX chats_by_holder ON chats (holder, updated);

-- A message and what came of it, also if it was stopped or failed, and so left no turn.
CREATE TABLE chat_exchanges (
    chat TEXT NOT NULL,
    number INTEGER NOT NULL,
    exchange TEXT NOT NULL,
    PRIMARY KEY (chat, number)
);
