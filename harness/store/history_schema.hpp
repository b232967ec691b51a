#pragma once

#include <cstdint>

namespace gavel {

/// SQLite's application_id for a history: "GAVL".
constexpr std::int32_t history_application_id = 0x4741564C;

constexpr int history_format = 1;

/// Users' files have these tables. A change to them needs a new format, and a migration from this one.
constexpr const char* history_schema = R"sql(
CREATE TABLE records (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, time TEXT NOT NULL, git_commit TEXT NOT NULL, dirty INTEGER NOT NULL,
    machine TEXT NOT NULL, compiler TEXT NOT NULL, problem TEXT NOT NULL, path TEXT NOT NULL,
    cpu_ms REAL NOT NULL, memory_kib INTEGER NOT NULL, language TEXT NOT NULL, entry TEXT NOT NULL);
CREATE INDEX records_by_name ON records (name, path);
CREATE TABLE tests (
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE, position INTEGER NOT NULL,
    name TEXT NOT NULL, cpu_ms REAL NOT NULL, memory_kib INTEGER NOT NULL,
    PRIMARY KEY (record, position)) WITHOUT ROWID;
CREATE TABLE words (
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE, list TEXT NOT NULL, position INTEGER NOT NULL,
    word TEXT NOT NULL,
    PRIMARY KEY (record, list, position)) WITHOUT ROWID;
CREATE TABLE contents (digest TEXT PRIMARY KEY, bytes BLOB NOT NULL);
CREATE TABLE files (
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE, position INTEGER NOT NULL,
    name TEXT NOT NULL, digest TEXT NOT NULL REFERENCES contents,
    PRIMARY KEY (record, position)) WITHOUT ROWID;
)sql";

}  // namespace gavel
