#include "store/history.hpp"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "store/history_schema.hpp"

namespace gavel {
namespace {

using Connection = std::unique_ptr<SQLite::Database>;

constexpr int lock_patience_ms = 30'000;
constexpr const char* restore_help = "restore it from a copy, or move it away to start a new history";

[[noreturn]] void refuse_foreign(const fs::path& file, std::string_view what_it_is) {
    throw Error(fmt::format("this is not a gavel history: it is {}", what_it_is), "name another file with --history",
                file);
}

void check_identity(const fs::path& file, std::int32_t application_id, std::int32_t format) {
    if (application_id != history_application_id || format < 1) refuse_foreign(file, "another program's database");
    if (format > history_format)
        throw Error(fmt::format("this history is from a newer gavel: it has format {}, and this release reads up to {}",
                                format, history_format),
                    "upgrade gavel, or name another file with --history", file);
}

std::int32_t big_endian_at(std::string_view bytes, std::size_t offset) {
    std::uint32_t number = 0;
    for (const unsigned char byte : bytes.substr(offset, 4)) number = number << 8 | byte;
    return static_cast<std::int32_t>(number);
}

/// Done without SQLite, which even for a read may replay a journal or make side files.
void check_header(const fs::path& file) {
    constexpr std::size_t header_size = 100, user_version_offset = 60, application_id_offset = 68;
    if (!is_file(file)) refuse_foreign(file, is_folder(file) ? "a folder" : "not a regular file");
    const std::string header = Blob::from_file(file).read(header_size);
    if (header.empty()) return;
    if (header.size() < header_size || !header.starts_with("SQLite format 3"))
        refuse_foreign(file, "not an SQLite database");
    check_identity(file, big_endian_at(header, application_id_offset), big_endian_at(header, user_version_offset));
}

/// Call it in a transaction, since another process may create or upgrade the file at any time.
int format_of(SQLite::Database& sql, const fs::path& file) {
    const int application_id = sql.execAndGet("PRAGMA application_id").getInt();
    const int format = sql.execAndGet("PRAGMA user_version").getInt();
    if (application_id != 0 || format != 0 || sql.execAndGet("SELECT count(*) FROM sqlite_master").getInt() != 0)
        check_identity(file, application_id, format);
    return format;
}

void upgrade(SQLite::Database& sql, const fs::path& file) {
    SQLite::Transaction transaction(sql, SQLite::TransactionBehavior::IMMEDIATE);
    for (int format = format_of(sql, file); format < history_format; ++format) {
        sql.exec(history_migrations.at(format));
        sql.exec(
            fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", history_application_id, format + 1));
    }
    transaction.commit();
}

Connection open_for_writing(const fs::path& file) {
    make_folders(fs::absolute(file).parent_path());
    // An absolute path is never taken for ":memory:" or a URI.
    auto sql = std::make_unique<SQLite::Database>(fs::absolute(file).native(),
                                                  SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, lock_patience_ms);
    upgrade(*sql, file);
    return sql;
}

/// A missing or older file is upgraded in memory, so that older releases can go on using it.
Connection open_for_queries(const fs::path& file, bool exists) {
    auto copy = std::make_unique<SQLite::Database>(":memory:", SQLite::OPEN_READWRITE);
    if (exists) {
        // Writable where allowed, to roll back what a killed writer left.
        auto sql =
            std::make_unique<SQLite::Database>(fs::absolute(file).native(), SQLite::OPEN_READWRITE, lock_patience_ms);
        const SQLite::Transaction reading(*sql);
        if (format_of(*sql, file) == history_format) return sql;
        SQLite::Backup(*copy, *sql).executeStep();
    }
    upgrade(*copy, file);
    return copy;
}

template <class Work>
auto with_clear_errors(const fs::path& file, Work work) {
    try {
        return work();
    } catch (const SQLite::Exception& fault) {
        const int code = fault.getErrorCode();
        const bool damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;
        throw Error(fmt::format("cannot use the history: {}", fault.what()),
                    damaged               ? restore_help
                    : code == SQLITE_BUSY ? "close the program that holds it, and try again"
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
            throw Error(fmt::format("the saved copy of '{}' is damaged", name), restore_help, file);
        files.push_back({std::move(name), Blob::from_bytes(std::move(bytes))});
    }
    return files;
}

HistoryRecord read_record(SQLite::Database& sql, SQLite::Statement& row) {
    const auto text = [&row](const char* column) { return row.getColumn(column).getString(); };
    const std::int64_t id = row.getColumn("id").getInt64();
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
            .tests_digest = join(read_words(sql, id, "tests_digest"), "")};
}

}  // namespace

struct History::Database {
    fs::path file;
    Connection sql;
};

History::History(const fs::path& file, Access access) : database_(std::make_unique<Database>()) {
    std::error_code fault;
    const bool exists = fs::exists(file, fault);
    if (fault) throw Error("cannot open the history: " + fault.message(), "name another file with --history", file);
    if (exists) check_header(file);
    database_->file = file;
    database_->sql = with_clear_errors(
        file, [&] { return access == Access::write ? open_for_writing(file) : open_for_queries(file, exists); });
    if (access == Access::read) database_->sql->exec("PRAGMA query_only = ON");
}

History::~History() = default;

void History::add(const std::vector<HistoryRecord>& records) {
    with_clear_errors(database_->file, [&] {
        SQLite::Database& sql = *database_->sql;
        SQLite::Transaction transaction(sql, SQLite::TransactionBehavior::IMMEDIATE);
        // Refuses the file if a newer release has upgraded it since it was opened.
        format_of(sql, database_->file);
        for (const HistoryRecord& record : records) insert_record(sql, record);
        transaction.commit();
    });
}

std::vector<HistoryRecord> History::list() const {
    return with_clear_errors(database_->file, [&] {
        SQLite::Statement row(*database_->sql, "SELECT * FROM records ORDER BY id");
        std::vector<HistoryRecord> records;
        while (row.executeStep()) records.push_back(read_record(*database_->sql, row));
        return records;
    });
}

std::vector<HistoryRecord> History::find(const std::string& name) const {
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
