#pragma once

#include <filesystem>
#include <string>

namespace gavel {

namespace fs = std::filesystem;

/// Where something is: a file on this machine, a file inside an archive, or something that has only a label.
class Location {
public:
    Location() = default;
    Location(const fs::path& path);
    Location(const std::string& path) : Location(fs::path(path)) {}
    Location(const char* path) : Location(fs::path(path)) {}
    /// For what has no file, such as a source in memory.
    static Location labelled(std::string label);

    bool empty() const { return path_.empty() && label_.empty(); }
    /// Empty if it has only a label. For a file of an archive, it is the unpacked copy.
    const std::string& path() const { return path_; }
    /// Whether a command line can name it.
    bool is_plain_path() const { return !path_.empty() && label_.empty(); }
    /// What the user calls it. A path is shown from the current folder.
    std::string text() const;

private:
    std::string path_;
    std::string label_;
};

/// While this lives, the Location of a path below `folder` is inside the archive that was unpacked there.
class ArchiveMount {
public:
    ArchiveMount(const fs::path& folder, const Location& archive);
    ArchiveMount(const ArchiveMount&) = delete;
    ~ArchiveMount();

private:
    fs::path folder_;
};

/// The path's Location as text, for use inside a sentence.
std::string shown_path(const fs::path& path);

}  // namespace gavel
