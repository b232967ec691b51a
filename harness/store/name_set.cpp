#include "store/name_set.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <optional>

namespace gavel {

struct NameSet::Table {
    /// SQLite deletes a database with no name when it is closed.
    SQLite::Database database{"", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE};
    std::optional<SQLite::Statement> insert;
};

NameSet::NameSet() : table_(std::make_unique<Table>()) {
    table_->database.exec("PRAGMA journal_mode = OFF; CREATE TABLE names (name BLOB PRIMARY KEY) WITHOUT ROWID");
    table_->insert.emplace(table_->database, "INSERT OR IGNORE INTO names VALUES (?)");
}

NameSet::~NameSet() = default;

bool NameSet::insert(const std::string& name) {
    SQLite::Statement& insert = *table_->insert;
    insert.reset();
    insert.bind(1, name);
    return insert.exec() == 1;
}

}  // namespace gavel
