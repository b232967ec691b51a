#include "base/blob.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/error.hpp"

namespace gavel {
namespace {

class FileReader final : public Reader {
public:
    FileReader(const std::string& path, std::uint64_t offset)
        : path_(path), fd_(open_for_reading(path)), reader_(fd_.get(), offset) {}

    std::size_t read(char* buffer, std::size_t capacity) override {
        try {
            return reader_.read(buffer, capacity);
        } catch (const Error& error) {
            throw error.at(path_);
        }
    }

private:
    std::string path_;
    Fd fd_;
    FdReader reader_;
};

class RangeReader final : public Reader {
public:
    RangeReader(int fd, std::uint64_t offset, std::uint64_t size) : reader_(fd, offset), left_(size) {}

    std::size_t read(char* buffer, std::size_t capacity) override {
        const std::size_t count = reader_.read(buffer, std::min<std::uint64_t>(capacity, left_));
        left_ -= count;
        return count;
    }

private:
    FdReader reader_;
    std::uint64_t left_;
};

}  // namespace

Blob Blob::from_file(const fs::path& path, std::shared_ptr<const void> keeper) {
    Blob blob;
    blob.path_ = path;
    blob.keeper_ = std::move(keeper);
    return blob;
}

Blob Blob::from_range(std::shared_ptr<const Fd> file, std::uint64_t offset, std::uint64_t size) {
    Blob blob;
    blob.file_ = std::move(file);
    blob.offset_ = offset;
    blob.size_ = size;
    return blob;
}

Blob Blob::from_bytes(std::string bytes) {
    Blob blob;
    blob.bytes_ = std::make_shared<const std::string>(std::move(bytes));
    return blob;
}

std::uint64_t Blob::size() const {
    if (path_.empty()) return bytes_ ? bytes_->size() : size_;
    struct stat status {};
    if (::stat(path_.c_str(), &status) != 0) throw_system_error("read this file", path_);
    return status.st_size;
}

std::unique_ptr<Reader> Blob::open() const {
    return open_at(0);
}

std::unique_ptr<Reader> Blob::open_at(std::uint64_t offset) const {
    if (!path_.empty()) return std::make_unique<FileReader>(path_, offset);
    if (file_) return std::make_unique<RangeReader>(file_->get(), offset_ + offset, size_ - offset);
    return std::make_unique<MemoryReader>(bytes_ ? std::string_view(*bytes_).substr(offset) : std::string_view());
}

std::string Blob::read(std::size_t limit) const {
    return read_all(*open(), limit);
}

std::string Blob::read_part(std::uint64_t offset, std::size_t limit) const {
    return read_all(*open_at(offset), limit);
}

std::string Blob::digest() const {
    return sha256(*open());
}

}  // namespace gavel
