#include "store/spill_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.hpp"

namespace gavel {

Blob SpillFile::add(const Blob& content) {
    constexpr std::uint64_t block_bytes = 4096;
    const std::uint64_t size = content.size();
    const std::uint64_t room = (size / block_bytes + 1) * block_bytes;
    const std::uint64_t start = end_.fetch_add(room);
    const std::shared_ptr<const Fd> user(file_.get(), [file = file_, start, room](const Fd* /*same*/) {
        ::fallocate(file->get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, start, room);
    });
    const std::unique_ptr<Reader> reader = content.open();
    char buffer[1 << 16];
    std::uint64_t position = start;
    while (const std::size_t count = reader->read(buffer, sizeof buffer)) {
        // A short write sets no errno.
        errno = ENOSPC;
        if (::pwrite(file_->get(), buffer, count, position) != static_cast<ssize_t>(count))
            throw_system_error("write to the cache");
        position += count;
    }
    return Blob::from_range(user, start, size);
}

}  // namespace gavel
