#include "store/history.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/files.hpp"

namespace gavel {
namespace {

using Connection = std::unique_ptr<SQLite::Database>;

constexpr int lock_patience_ms = 30'000;
constexpr const char* restore_help = "restore it from a copy, or move it away to start a new history";

[[noreturn]] void refuse_foreign(const fs::path& file, std::string_view what_it_is) {
    throw RequestError(fmt::format("this is not a gavel history: it is {}", what_it_is),
                       "name another file with --history", file);
}

void check_identity(const fs::path& file, std::int32_t application_id, std::int32_t format) {
    if (application_id != history_application_id || format < 1) refuse_foreign(file, "another program's database");
    if (format > history_format)
        throw RequestError(
            fmt::format("this history is from a newer gavel: it has format {}, and this release reads up to {}", format,
                        history_format),
            "upgrade gavel, or name another file with --history", file);
}

/// Whether the database is still empty. Call it in a transaction, since another process may fill it at any time.
bool is_empty_history(SQLite::Database& sql, const fs::path& file) {
    if (sql.execAndGet("PRAGMA page_count").getInt() <= 1 && sql.execAndGet("PRAGMA schema_version").getInt() == 0 &&
        sql.execAndGet("PRAGMA application_id").getInt() == 0) {
        // SQLite takes a file of one byte for an empty one.
        if (fs::file_size(file) == 1) refuse_foreign(file, "not an SQLite database");
        return true;
    }
    check_identity(file, sql.execAndGet("PRAGMA application_id").getInt(),
                   sql.execAndGet("PRAGMA user_version").getInt());
    return false;
}

/// Null if there is nothing to read. It is writable where allowed, to roll back what a killed writer left.
Connection open_history(const fs::path& file, History::Access access) {
    std::error_code fault;
    const bool exists = fs::exists(file, fault), writes = access == History::Access::write;
    if (fault)
        throw RequestError("cannot open the history: " + fault.message(), "name another file with --history", file);
    if (exists && !is_file(file)) refuse_foreign(file, is_folder(file) ? "a folder" : "not a regular file");
    if (!exists && !writes) return nullptr;
    // An absolute path is never taken for ":memory:" or a URI.
    const fs::path path = fs::absolute(file);
    make_folders(path.parent_path());
    auto sql = std::make_unique<SQLite::Database>(path.native(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                                                  lock_patience_ms);
    SQLite::Transaction reading(*sql);
    const bool is_empty = is_empty_history(*sql, file);
    reading.commit();
    return is_empty && !writes ? nullptr : std::move(sql);
}

template <class Work>
auto with_clear_errors(const fs::path& file, Work work) {
    try {
        return work();
    } catch (const SQLite::Exception& fault) {
        const int code = fault.getErrorCode();
        if (code == SQLITE_NOTADB) refuse_foreign(file, "not an SQLite database");
        const bool damaged = code == SQLITE_CORRUPT || code == SQLITE_ERROR;
        throw RequestError(fmt::format("cannot use the history: {}", fault.what()),
                           damaged ? restore_help
                           : code == SQLITE_BUSY
                               ? "close the program that holds it, and try again"
                               : "check that the file and its folder are writable, and the disk has room",
                           file);
    }
}

template <class... Values>
void execute(SQLite::Database& sql, const char* query, const Values&... values) {
    SQLite::Statement statement(sql, query);
    SQLite::bind(statement, values...);
    statement.exec();
}

void insert_words(SQLite::Database& sql, std::int64_t id, const char* list, const Strings& words) {
    int position = 0;
    for (const std::string& word : words)
        execute(sql, "INSERT INTO words VALUES (?,?,?,?)", id, list, position++, word);
}

void insert_record(SQLite::Database& sql, const HistoryRecord& record) {
    const Snapshot& snapshot = record.snapshot;
    execute(sql, "INSERT INTO records VALUES (NULL,?,?,?,?,?,?,?,?,?,?,?,?)", record.name, record.time, record.commit,
            static_cast<int>(record.dirty), record.machine, record.compiler, record.problem, record.path, record.cpu_ms,
            static_cast<std::int64_t>(record.memory_kib), snapshot.language, snapshot.entry);
    const std::int64_t id = sql.getLastInsertRowid();
    int position = 0;
    for (const TestFigures& test : record.tests)
        execute(sql, "INSERT INTO tests VALUES (?,?,?,?,?)", id, position++, test.name, test.cpu_ms,
                static_cast<std::int64_t>(test.memory_kib));
    insert_words(sql, id, "sources", snapshot.sources);
    insert_words(sql, id, "base_flags", snapshot.base_flags);
    insert_words(sql, id, "flags", snapshot.flags);
    insert_words(sql, id, "tests_digest", split_words(record.tests_digest));
    if (!record.scale.empty()) insert_words(sql, id, "level", {fmt::format("{}", record.level_ms), record.scale});
    if (!record.commit_time.empty())
        insert_words(sql, id, "commit", {record.commit_time, std::to_string(record.commit_depth)});
    position = 0;
    for (const NamedBlob& file : snapshot.files) {
        const std::string bytes = file.content.read(), digest = sha256(bytes);
        execute(sql, "INSERT OR IGNORE INTO contents VALUES (?, CAST(? AS BLOB))", digest, bytes);
        execute(sql, "INSERT INTO files VALUES (?,?,?,?)", id, position++, file.name, digest);
    }
}

Strings read_words(SQLite::Database& sql, std::int64_t id, const char* list) {
    SQLite::Statement row(sql, "SELECT word FROM words WHERE record = ? AND list = ? ORDER BY position");
    SQLite::bind(row, id, list);
    Strings words;
    while (row.executeStep()) words.push_back(row.getColumn(0).getString());
    return words;
}

std::vector<TestFigures> read_tests(SQLite::Database& sql, std::int64_t id) {
    SQLite::Statement row(sql, "SELECT name, cpu_ms, memory_kib FROM tests WHERE record = ? ORDER BY position");
    row.bind(1, id);
    std::vector<TestFigures> tests;
    while (row.executeStep())
        tests.push_back({row.getColumn(0).getString(), row.getColumn(1).getDouble(),
                         static_cast<std::uint64_t>(row.getColumn(2).getInt64())});
    return tests;
}

std::vector<NamedBlob> read_files(SQLite::Database& sql, std::int64_t id, const fs::path& file) {
    SQLite::Statement row(
        sql,
        "SELECT name, digest, bytes FROM files LEFT JOIN contents USING (digest) WHERE record = ? ORDER BY position");
    row.bind(1, id);
    std::vector<NamedBlob> files;
    while (row.executeStep()) {
        std::string name = row.getColumn(0).getString(), bytes = row.getColumn(2).getString();
        if (sha256(bytes) != row.getColumn(1).getString() || !is_safe_relative_path(name))
            throw RequestError(fmt::format("the saved copy of '{}' is damaged", name), restore_help, file);
        files.push_back({std::move(name), Blob::from_bytes(std::move(bytes))});
    }
    return files;
}

HistoryRecord read_record(SQLite::Database& sql, SQLite::Statement& row) {
    const auto text = [&row](const char* column) { return row.getColumn(column).getString(); };
    const std::int64_t id = row.getColumn("id").getInt64();
    Strings level = read_words(sql, id, "level"), commit = read_words(sql, id, "commit");
    level.resize(2, "record " + std::to_string(id));
    commit.resize(2);
    return {.name = text("name"),
            .time = text("time"),
            .commit = text("git_commit"),
            .dirty = row.getColumn("dirty").getInt() != 0,
            .machine = text("machine"),
            .compiler = text("compiler"),
            .problem = text("problem"),
            .path = text("path"),
            .cpu_ms = row.getColumn("cpu_ms").getDouble(),
            .memory_kib = static_cast<std::uint64_t>(row.getColumn("memory_kib").getInt64()),
            .tests = read_tests(sql, id),
            .snapshot = {.language = text("language"),
                         .sources = read_words(sql, id, "sources"),
                         .entry = text("entry"),
                         .base_flags = read_words(sql, id, "base_flags"),
                         .flags = read_words(sql, id, "flags")},
            .tests_digest = join(read_words(sql, id, "tests_digest"), ""),
            .level_ms = to_number(level[0]).value_or(row.getColumn("cpu_ms").getDouble()),
            .scale = level[1],
            .commit_time = commit[0],
            .commit_depth = to_integer(commit[1]).value_or(0),
            .id = id};
}

}  // namespace

struct History::Database {
    fs::path file;
    Connection sql;
};

History::History(const fs::path& file, Access access) : database_(std::make_unique<Database>()) {
    database_->file = file;
    database_->sql = with_clear_errors(file, [&] { return open_history(file, access); });
    if (database_->sql && access == Access::read) database_->sql->exec("PRAGMA query_only = ON");
}

History::~History() = default;

void History::add(const std::vector<HistoryRecord>& records) {
    with_clear_errors(database_->file, [&] {
        SQLite::Database& sql = *database_->sql;
        SQLite::Transaction transaction(sql, SQLite::TransactionBehavior::IMMEDIATE);
        if (is_empty_history(sql, database_->file)) {
            sql.exec(history_schema);
            sql.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", history_application_id,
                                 history_format));
        }
        for (const HistoryRecord& record : records) insert_record(sql, record);
        transaction.commit();
    });
}

std::vector<HistoryRecord> History::list() const {
    if (!database_->sql) return {};
    return with_clear_errors(database_->file, [&] {
        SQLite::Statement row(*database_->sql, "SELECT * FROM records ORDER BY id");
        std::vector<HistoryRecord> records;
        while (row.executeStep()) records.push_back(read_record(*database_->sql, row));
        return records;
    });
}

std::vector<NamedBlob> History::files_of(const HistoryRecord& record) const {
    return with_clear_errors(database_->file, [&] { return read_files(*database_->sql, record.id, database_->file); });
}

std::vector<HistoryRecord> History::find(const std::string& name) const {
    if (!database_->sql) return {};
    return with_clear_errors(database_->file, [&] {
        SQLite::Database& sql = *database_->sql;
        SQLite::Statement row(
            sql,
            "SELECT * FROM records WHERE id IN (SELECT max(id) FROM records WHERE name = ? GROUP BY path) ORDER BY id");
        row.bind(1, name);
        std::vector<HistoryRecord> records;
        while (row.executeStep()) {
            records.push_back(read_record(sql, row));
            records.back().snapshot.files = read_files(sql, row.getColumn("id").getInt64(), database_->file);
        }
        return records;
    });
}

}  // namespace gavel
