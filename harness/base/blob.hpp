#pragma once

#include <memory>

#include "base/fd.hpp"

namespace gavel {

/// The content of a file, on disk or in memory. Cheap to copy.
class Blob {
public:
    Blob() = default;
    /// `keeper` keeps the file in place, and lives as long as any copy of the blob.
    static Blob from_file(const std::filesystem::path& path, std::shared_ptr<const void> keeper = {});
    /// A stretch of an open file.
    static Blob from_range(std::shared_ptr<const Fd> file, std::uint64_t offset, std::uint64_t size);
    static Blob from_bytes(std::string bytes);

    /// Empty unless it is a whole file with a name.
    const std::string& path() const { return path_; }
    std::uint64_t size() const;
    /// The blob must outlive the reader.
    std::unique_ptr<Reader> open() const;
    std::string read(std::size_t limit = SIZE_MAX) const;
    /// The offset must not be past the end.
    std::string read_part(std::uint64_t offset, std::size_t limit) const;
    std::string digest() const;

private:
    std::unique_ptr<Reader> open_at(std::uint64_t offset) const;

    std::string path_;
    std::shared_ptr<const std::string> bytes_;
    std::shared_ptr<const void> keeper_;
    std::shared_ptr<const Fd> file_;
    std::uint64_t offset_ = 0;
    std::uint64_t size_ = 0;
};

/// A blob that goes under a relative path in some folder.
struct NamedBlob {
    std::string name;
    Blob content;
};

}  // namespace gavel
