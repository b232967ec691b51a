#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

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

private:
    struct Database;
    std::unique_ptr<Database> database_;
};

}  // namespace gavel
