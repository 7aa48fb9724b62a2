-- A row per settings class, as JSON.
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT);
-- Results that were slow to compute, as Parquet, under a hash of all that they depend on.
CREATE TABLE kept (key TEXT, kept_at TIMESTAMP, parquet BLOB);
-- Keyed hashes of erased people's aliases, so that an old file cannot bring them back.
CREATE TABLE erased (alias_hash TEXT);
-- Keys those hashes, and the course's pseudonyms.
CREATE TABLE secret AS SELECT NULL::TEXT AS key;
