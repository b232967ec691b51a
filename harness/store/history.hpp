#pragma once

#include "base/blob.hpp"
#include "base/text.hpp"

namespace gavel {

struct TestFigures {
    std::string name;
    double cpu_ms = 0;
    std::uint64_t memory_kib = 0;
};

/// Enough to build a solution again, with nothing from the work tree or the cache.
struct Snapshot {
    std::string language;
    /// The main source comes first.
    std::vector<NamedBlob> files{};
    Strings sources{};
    std::string entry{};
    /// The language's own flags, then the user's.
    Strings base_flags{};
    Strings flags{};
};

/// One solution in one save.
struct HistoryRecord {
    std::string name;
    /// UTC, as 2026-01-31T12:00:00Z.
    std::string time{};
    /// Empty outside a repository.
    std::string commit{};
    bool dirty = false;
    std::string machine{};
    std::string compiler{};
    std::string problem{};
    /// From the folder that the history belongs to.
    std::string path{};
    /// The sum over the tests, and the largest.
    double cpu_ms = 0;
    std::uint64_t memory_kib = 0;
    std::vector<TestFigures> tests{};
    Snapshot snapshot{};
    /// Of the tests' inputs. Empty if the save did not record it.
    std::string tests_digest{};
    /// The time by a paired ratio to an earlier record, or else `cpu_ms`. It compares with those that have the same
    /// scale.
    double level_ms = 0;
    std::string scale{};
    /// When the commit was made, and how many lead up to it. Empty and 0 if the save did not record them.
    std::string commit_time{};
    std::int64_t commit_depth = 0;
    /// Zero until it is stored.
    std::int64_t id = 0;
};

/// The timing history, in an SQLite file. A file that is not gavel's, or is from a newer release, is refused untouched.
class History {
public:
    enum class Access { read, write };

    /// For reading, a missing file is an empty history, and nothing is created.
    History(const std::filesystem::path& file, Access access);
    ~History();

    /// One save: all of its records land, or none.
    void add(const std::vector<HistoryRecord>& records);
    /// Oldest first. The snapshots have no files.
    std::vector<HistoryRecord> list() const;
    /// For each path that was saved under this name, its latest record, whole.
    std::vector<HistoryRecord> find(const std::string& name) const;
    std::vector<NamedBlob> files_of(const HistoryRecord& record) const;

private:
    struct Database;
    std::unique_ptr<Database> database_;
};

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
