-- +goose Up

-- Hashes of the tokens with which a replaced client may take its player back, with spaces between them.
ALTER TABLE saves ADD COLUMN rejoin_hashes TEXT NOT NULL DEFAULT '';

-- Boards leave out those who are banned.
CREATE INDEX banned_accounts ON accounts (id, ban_until) WHERE ban_reason IS NOT NULL;

-- A held name outlives its account. More names look alike than before, so all looks are worked out again when the store is opened.
ALTER TABLE held_names RENAME TO former_held_names;
CREATE TABLE held_names (
    name_key    TEXT PRIMARY KEY,
    look        INTEGER,
    look_folded INTEGER,
    player      INTEGER NOT NULL,
    expires     INTEGER NOT NULL
) STRICT;
INSERT INTO held_names (name_key, player, expires) SELECT name_key, player, expires FROM former_held_names;
DROP TABLE former_held_names;
CREATE INDEX held_names_by_look ON held_names (look);
CREATE INDEX held_names_by_folded_look ON held_names (look_folded);
CREATE INDEX held_names_by_player ON held_names (player);
CREATE INDEX held_names_by_age ON held_names (expires);
UPDATE accounts SET look = NULL, look_folded = NULL;

-- No world fetches a letter that has a reason in set_aside, such as being older than its addressee's account.
-- outside is 1 if the game did not post it. An account of an earlier format was created at 0.
ALTER TABLE accounts ADD COLUMN created INTEGER NOT NULL DEFAULT 0;
ALTER TABLE letters ADD COLUMN set_aside TEXT NOT NULL DEFAULT '';
ALTER TABLE letters ADD COLUMN outside INTEGER NOT NULL DEFAULT 0;
CREATE INDEX letters_from_outside ON letters (addressee, type, due) WHERE outside = 1;
UPDATE letters SET set_aside = 'no account' WHERE addressee >= 0 AND NOT EXISTS (SELECT 1 FROM accounts WHERE id = addressee);

-- A key of a player's letter names that letter, and a version lists as JSON the keys of the letters that its save had handled.
-- So restoring a version restores the keys. A key whose letter is 0 is left alone.
ALTER TABLE letter_keys ADD COLUMN letter INTEGER NOT NULL DEFAULT 0;
ALTER TABLE history ADD COLUMN letter_keys BLOB NOT NULL DEFAULT x'';

-- The goods that the ledger has booked to a letter, as JSON.
ALTER TABLE letters ADD COLUMN goods BLOB NOT NULL DEFAULT x'';

-- The ledger. A place is 0 outside the game, 1 for an entity or with entity 0 the world's resources, and 2 for a letter to either.
-- Players are indexed within each segment of 16384 ids, so that a checkpoint writes few pages of the index.
CREATE TABLE movements (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    world       INTEGER NOT NULL,
    at          INTEGER NOT NULL,
    serial      INTEGER NOT NULL,
    count       INTEGER NOT NULL,
    from_place  INTEGER NOT NULL,
    from_entity INTEGER NOT NULL,
    to_place    INTEGER NOT NULL,
    to_entity   INTEGER NOT NULL,
    rule        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    reason      TEXT NOT NULL
) STRICT;
CREATE INDEX movements_from_players ON movements ((id / 16384), from_entity) WHERE from_entity BETWEEN 1 AND 4294967295;
CREATE INDEX movements_to_players ON movements ((id / 16384), to_entity) WHERE to_entity BETWEEN 1 AND 4294967295;
CREATE INDEX movements_of_items ON movements (serial) WHERE serial <> 0;

-- Who has each unique item now.
CREATE TABLE unique_items (
    serial INTEGER NOT NULL,
    kind   TEXT NOT NULL,
    place  INTEGER NOT NULL,
    entity INTEGER NOT NULL,
    count  INTEGER NOT NULL,
    world  INTEGER NOT NULL,
    PRIMARY KEY (serial, kind, place, entity)
) STRICT, WITHOUT ROWID;

-- What entered and left the game on each day since 1970, in decimal, as it may pass 64 bits. Each world
-- has rows of its own, so that none waits for another. What no checkpoint booked has world 0.
CREATE TABLE goods_totals (
    day    INTEGER NOT NULL,
    kind   TEXT NOT NULL,
    world  INTEGER NOT NULL,
    reason TEXT NOT NULL,
    minted TEXT NOT NULL,
    burned TEXT NOT NULL,
    PRIMARY KEY (day, kind, world, reason)
) STRICT, WITHOUT ROWID;

-- The shape of each stored type in each build that has been served, as JSON. The latest build has the greatest served.
CREATE TABLE shapes (
    name   TEXT NOT NULL,
    hash   BLOB NOT NULL,
    shape  TEXT NOT NULL,
    served INTEGER NOT NULL,
    PRIMARY KEY (name, hash)
) STRICT;

-- The versions of the types that are nested in a letter, as JSON.
ALTER TABLE letters ADD COLUMN types BLOB NOT NULL DEFAULT x'';

-- A letter that cannot be delivered goes back to its sender, which is written as an addressee is, or is 0 if there is none.
-- One that has gone back has no sender, and the reason in returned. expires is 0 for never.
ALTER TABLE letters ADD COLUMN sender INTEGER NOT NULL DEFAULT 0;
ALTER TABLE letters ADD COLUMN sender_world BLOB NOT NULL DEFAULT x'';
ALTER TABLE letters ADD COLUMN expires INTEGER NOT NULL DEFAULT 0;
ALTER TABLE letters ADD COLUMN returned TEXT NOT NULL DEFAULT '';
CREATE INDEX expiring_letters ON letters (type, expires) WHERE sender <> 0 AND set_aside = '' AND expires > 0;
CREATE INDEX undeliverable_letters ON letters (type, id) WHERE sender <> 0 AND set_aside NOT IN ('', 'restored', 'operator');

-- Since when each letter has been due.
CREATE INDEX letters_by_age ON letters ((CASE WHEN due > 0 THEN due ELSE posted END));

-- The unique items that an operator's request is bringing into the game. A row is void once its world's epoch has risen.
CREATE TABLE reserved_items (
    serial      INTEGER PRIMARY KEY,
    reservation INTEGER NOT NULL,
    world       INTEGER NOT NULL,
    epoch       INTEGER NOT NULL
) STRICT;

-- What each player gained by the movements that have been pruned, in decimal. With the rest, it tells what a damaged save held.
CREATE TABLE opening_balances (
    player INTEGER NOT NULL,
    kind   TEXT NOT NULL,
    serial INTEGER NOT NULL,
    count  TEXT NOT NULL,
    PRIMARY KEY (player, kind, serial)
) STRICT, WITHOUT ROWID;

-- The key of the name that a rename or a claim gave up, for operators to search.
ALTER TABLE audit ADD COLUMN former_key TEXT NOT NULL DEFAULT '';
-- SQL cannot work out a key, so a space marks those that the server fills in.
UPDATE audit SET former_key = ' ' WHERE action IN ('rename', 'claim');
CREATE INDEX audit_of_renames ON audit (former_key) WHERE former_key <> '';

-- What worlds know of each other. address is empty if players cannot be sent there, and shapes is JSON.
-- The players who are bound to a world with a successor go there, and keep their positions if same_map is 1.
CREATE TABLE directory (
    name        TEXT PRIMARY KEY,
    address     TEXT NOT NULL DEFAULT '',
    max_players INTEGER NOT NULL DEFAULT 0,
    shapes      TEXT NOT NULL DEFAULT '',
    successor   TEXT NOT NULL DEFAULT '',
    same_map    INTEGER NOT NULL DEFAULT 0
) STRICT;

-- What a client that was away is told: why its account's generation last rose, and why a kick voided the saved tokens.
ALTER TABLE accounts ADD COLUMN kick_reason TEXT NOT NULL DEFAULT '';
ALTER TABLE saves ADD COLUMN token_kick_reason TEXT NOT NULL DEFAULT '';

-- The players whom a world owns and who are not in it, as during their grace period, as a JSON list.
ALTER TABLE worlds ADD COLUMN absent TEXT NOT NULL DEFAULT '[]';
