#include "cli/history_option.hpp"

#include "base/files.hpp"

namespace gavel {

Option history_option_declaration() {
    return {"--history", "FILE", "Default: .gavel/history.db in the problem set's root, else in the current folder"};
}

HistoryPlace history_place(const Arguments& arguments, const fs::path& near) {
    fs::path root = ".";
    for (fs::path at = full_path(near); at.has_relative_path() && root == "."; at = at.parent_path())
        if (is_folder(at / "testdata") && is_folder(at / "solutions")) root = at;
    return {arguments.text("--history", shown_path(root / ".gavel/history.db")), root};
}

}  // namespace gavel
