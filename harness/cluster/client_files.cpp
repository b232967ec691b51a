#include "cluster/client_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "cluster/protocol.hpp"

namespace gavel {

std::string ClientFiles::put_on_offer(const Blob& blob, Offer& offer) {
    // A stress run offers a new file with every try.
    if (offered_.size() > 100'000) std::erase_if(offered_, [](const auto& entry) { return entry.second.expired(); });
    if (digests_by_path_.size() > 100'000) digests_by_path_.clear();
    std::string digest = blob.path().empty() ? blob.digest() : digests_by_path_[blob.path()];
    if (digest.empty()) digest = digests_by_path_[blob.path()] = blob.digest();
    std::shared_ptr<const Blob> shared = offered_[digest].lock();
    if (!shared) offered_[digest] = shared = std::make_shared<const Blob>(blob);
    offer.push_back(std::move(shared));
    return digest;
}

std::string ClientFiles::export_program(const ProgramPtr& program) {
    if (const auto known = programs_.find(program); known != programs_.end()) return known->second;
    Program sent = *program;
    // So that a worker's own language table does not change the flags.
    if (!sent.base_flags) sent.base_flags = languages_.named(sent.language).flags;
    const Exporter exporter{[&](const Blob& blob) { return put_on_offer(blob, program_files_); }};
    return programs_[program] = exporter.blob(Blob::from_bytes(encode(sent, exporter)));
}

std::string ClientFiles::encode_job(const Job& job, Offer& offer) {
    return encode(job, {[&](const Blob& blob) { return put_on_offer(blob, offer); },
                        [&](const ProgramPtr& program) { return export_program(program); }});
}

Outcome ClientFiles::decode_result(std::string_view bytes) {
    return decode<Outcome>(bytes, {[&](const std::string& name) {
                               const auto arrived = arriving_.extract(name);
                               const Blob whole =
                                   arrived ? Blob::from_range(arrived.mapped(), 0, size_of(arrived.mapped()->get()))
                                           : Blob();
                               if (!name.starts_with(whole.digest()))
                                   throw MachineError("a file from a worker did not arrive whole");
                               return cache_.spill(whole);
                           }});
}

std::string ClientFiles::fetch(std::string_view request) const {
    const Strings words = split_words(request);
    const auto found = words.size() == 2 ? offered_.find(words[0]) : offered_.end();
    const auto blob = found == offered_.end() ? nullptr : found->second.lock();
    const std::int64_t offset = blob ? to_integer(words[1]).value_or(-1) : -1;
    if (offset < 0 || std::cmp_greater(offset, blob->size())) return {};
    return "+" + blob->read_part(offset, protocol::chunk_bytes);
}

std::string ClientFiles::store(std::string_view request) {
    const std::size_t header_end = request.find('\n');
    const Strings words = split_words(request.substr(0, header_end));
    if (header_end == std::string_view::npos || words.size() != 2) return {};
    std::shared_ptr<const Fd>& arriving = arriving_[words[0]];
    if (!arriving) arriving = std::make_shared<const Fd>(cache_.make_unnamed_file());
    const Fd& file = *arriving;
    const std::int64_t offset = to_integer(words[1]).value_or(-1);
    if (offset < 0 || std::cmp_greater(offset, size_of(file.get()))) return {};
    if (::lseek(file.get(), offset, SEEK_SET) != offset) throw_system_error("keep a file from a worker");
    write_all(file.get(), request.substr(header_end + 1));
    return "+";
}

}  // namespace gavel
