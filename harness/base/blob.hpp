#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "base/reader.hpp"

namespace gavel {

/// The content of a file, on disk or in memory. Cheap to copy.
class Blob {
public:
    Blob() = default;
    static Blob from_file(const std::filesystem::path& path);
    /// The file is removed with the last copy of the blob.
    static Blob from_temporary_file(const std::filesystem::path& path);
    static Blob from_bytes(std::string bytes);

    /// Empty for content in memory.
    const std::string& path() const { return path_; }
    std::uint64_t size() const;
    /// The blob must outlive the reader.
    std::unique_ptr<Reader> open() const;
    std::string read(std::size_t limit = SIZE_MAX) const;
    /// The offset must not be past the end.
    std::string read_part(std::uint64_t offset, std::size_t limit) const;
    std::string digest() const;

private:
    std::string path_;
    std::shared_ptr<const std::string> bytes_;
    std::shared_ptr<void> remover_;
};

/// A blob that goes under a relative path in some folder.
struct NamedBlob {
    std::string name;
    Blob content;
};

}  // namespace gavel
