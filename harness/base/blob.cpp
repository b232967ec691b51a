#include "base/blob.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/fd.hpp"

namespace gavel {
namespace {

class FileReader final : public Reader {
public:
    explicit FileReader(const std::string& path) : path_(path), fd_(open_for_reading(path)), reader_(fd_.get()) {}

    std::size_t read(char* buffer, std::size_t capacity) override {
        try {
            return reader_.read(buffer, capacity);
        } catch (const Error& error) {
            throw Error(error.what(), error.faults().front().help, path_);
        }
    }

private:
    std::string path_;
    Fd fd_;
    FdReader reader_;
};

}  // namespace

Blob Blob::from_file(const std::filesystem::path& path) {
    Blob blob;
    blob.path_ = path;
    return blob;
}

Blob Blob::from_temporary_file(const std::filesystem::path& path) {
    Blob blob = from_file(path);
    blob.remover_ = std::shared_ptr<void>(nullptr, [path](void* /*nothing*/) { ::unlink(path.c_str()); });
    return blob;
}

Blob Blob::from_bytes(std::string bytes) {
    Blob blob;
    blob.bytes_ = std::make_shared<const std::string>(std::move(bytes));
    return blob;
}

std::uint64_t Blob::size() const {
    if (path_.empty()) return bytes_ ? bytes_->size() : 0;
    struct stat status {};
    if (::stat(path_.c_str(), &status) != 0) throw_system_error("read this file", path_);
    return status.st_size;
}

std::unique_ptr<Reader> Blob::open() const {
    if (!path_.empty()) return std::make_unique<FileReader>(path_);
    return std::make_unique<MemoryReader>(bytes_ ? std::string_view(*bytes_) : std::string_view());
}

std::string Blob::read(std::size_t limit) const {
    return read_all(*open(), limit);
}

std::string Blob::read_part(std::uint64_t offset, std::size_t limit) const {
    if (path_.empty()) return bytes_ ? bytes_->substr(offset, limit) : "";
    const Fd file = open_for_reading(path_);
    FdReader reader(file.get(), offset);
    return read_all(reader, limit);
}

std::string Blob::digest() const {
    return sha256(*open());
}

}  // namespace gavel
