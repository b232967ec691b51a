#include "cluster/client_link.hpp"

#include <fmt/core.h>
#include <poll.h>

#include "base/digest.hpp"
#include "cluster/protocol.hpp"

namespace gavel {

std::string ClientLink::ask(const std::string& verb, std::string_view request, int tries) const {
    for (;; cancellation_.throw_if_requested()) {
        const auto reply =
            connection_.is_connected()
                ? connection_.request(protocol::run_subject(run_, verb), request, protocol::request_timeout,
                                      protocol::run_subject(run_, "ping"), cancellation_)
                : std::nullopt;
        if (reply && !reply->empty()) return *reply;
        if (reply || --tries == 0) throw ClientLost();
        pollfd event{cancellation_.fd(), POLLIN, 0};
        ::poll(&event, 1, 400);
    }
}

Blob ClientLink::fetch(const std::string& digest) const {
    if (digest.size() != 64 || digest.find_first_not_of("0123456789abcdef") != std::string::npos)
        throw MachineError("a job names a file by something that is no digest");
    const auto entry = files_.entries.get(digest, [&] {
        const std::string key = "file-" + digest;
        const auto found = files_.cache.find(key);
        return std::make_shared<const CacheEntry>(found ? *found : download(key, digest));
    });
    return Blob::from_file(entry->folder / "content", entry);
}

CacheEntry ClientLink::download(const std::string& key, const std::string& digest) const {
    TemporaryFolder made = files_.cache.make_temporary_folder();
    const Fd file = create_file(made.path() / "content");
    for (std::uint64_t offset = 0; offset % protocol::chunk_bytes == 0;) {
        cancellation_.throw_if_requested();
        const std::string chunk = ask("fetch", fmt::format("{} {}", digest, offset));
        write_all(file.get(), std::string_view(chunk).substr(1));
        offset += std::max<std::size_t>(chunk.size() - 1, 1);
    }
    if (Blob::from_file(made.path() / "content").digest() != digest)
        throw MachineError("a file changed on its way to a worker", "do not edit tests during a run");
    return files_.cache.add(key, std::move(made));
}

Job ClientLink::receive_job(std::string_view encoded) const {
    Importer importer{[this](const std::string& digest) { return fetch(digest); }};
    importer.program = [&](const std::string& digest) {
        return files_.programs.get(digest,
                                   [&] { return finish_program(decode<Program>(fetch(digest).read(), importer)); });
    };
    return decode<Job>(encoded, importer);
}

std::string ClientLink::upload(const Blob& blob) const {
    std::string name = blob.digest() + "-" + random_name();
    for (std::uint64_t offset = 0; offset < blob.size(); offset += protocol::chunk_bytes)
        ask("store", fmt::format("{} {}\n", name, offset) + blob.read_part(offset, protocol::chunk_bytes));
    return name;
}

std::string ClientLink::send_files_of(const Outcome& outcome) const {
    std::string encoded = encode(outcome, {[this](const Blob& blob) { return upload(blob); }});
    if (encoded.size() > 6 * protocol::full_message_bytes)
        throw MachineError("a job left too many files to send back", "judge this problem on one machine");
    return encoded;
}

}  // namespace gavel
