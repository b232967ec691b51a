#include "base/location.hpp"

#include <map>
#include <mutex>

#include "base/files.hpp"

namespace gavel {
namespace {

/// Like the file system that it describes, this is one for the whole process.
struct MountTable {
    std::mutex mutex;
    std::map<fs::path, std::string> archives;
};

MountTable& mount_table() {
    static MountTable table;
    return table;
}

}  // namespace

Location::Location(const fs::path& path) : path_(path) {
    MountTable& table = mount_table();
    const std::lock_guard lock(table.mutex);
    if (table.archives.empty() || !path.is_absolute()) return;
    const fs::path full = full_path(path);
    for (const auto& [folder, archive] : table.archives)
        if (is_within(full, folder)) label_ = archive + full.native().substr(folder.native().size());
}

Location Location::labelled(std::string label) {
    Location location;
    location.label_ = std::move(label);
    return location;
}

std::string Location::text() const {
    if (!is_plain_path()) return label_;
    const fs::path full = full_path(path_), here = fs::current_path();
    return !path_.starts_with('/') || is_within(full, here) ? full.lexically_relative(here) : full;
}

ArchiveMount::ArchiveMount(const fs::path& folder, const Location& archive) : folder_(folder) {
    const std::lock_guard lock(mount_table().mutex);
    mount_table().archives[folder_] = archive.text();
}

ArchiveMount::~ArchiveMount() {
    const std::lock_guard lock(mount_table().mutex);
    mount_table().archives.erase(folder_);
}

std::string shown_path(const fs::path& path) {
    return Location(path.empty() ? "." : path).text();
}

}  // namespace gavel
