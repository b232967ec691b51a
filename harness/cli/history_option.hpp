#pragma once

#include <filesystem>

#include "cli/command.hpp"

namespace gavel {

Option history_option_declaration();

struct HistoryPlace {
    std::filesystem::path file;
    /// What the paths in it are relative to.
    std::filesystem::path root;
};

/// --history, else .gavel/history.db in the root of the problem set that holds `near` or the current folder, else in
/// the current folder.
HistoryPlace history_place(const Arguments& arguments, const std::filesystem::path& near = ".");

}  // namespace gavel
