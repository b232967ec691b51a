#pragma once

#include "app/session.hpp"

namespace gavel {

/// A history's file, and the folder that the paths in it are relative to.
struct HistoryPlace {
    std::filesystem::path file;
    std::filesystem::path root;
};

/// Unless it is named, the file is .gavel/history.db in the root of the problem set that holds `near`, else in the
/// current folder.
HistoryPlace history_place(const std::optional<std::filesystem::path>& named, const std::filesystem::path& near);

}  // namespace gavel
