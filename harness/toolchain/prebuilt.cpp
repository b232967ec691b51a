#include "toolchain/prebuilt.hpp"

#include <algorithm>

#include "base/blob.hpp"
#include "base/files.hpp"

namespace gavel {
namespace {

bool is_unchanged(const std::string& path, const Value& digest) {
    return is_file(path) && Blob::from_file(path).digest() == digest.text();
}

}  // namespace

Prebuilt::Prebuilt(const fs::path& list) : entries_(parse_json(read_text_file(list), list).at("entries")) {}

std::optional<std::string> Prebuilt::find(const fs::path& source, const Strings& flags) const {
    for (const Value& entry : entries_.items()) {
        std::error_code ignored;
        if (!fs::equivalent(entry.at("source").text(), source, ignored) || entry["flags"].words() != flags) continue;
        const auto& files = entry.at("files").members();
        if (std::all_of(files.begin(), files.end(),
                        [](const auto& file) { return is_unchanged(file.first, file.second); }) &&
            is_unchanged(entry.at("executable").text(), entry.at("executable_sha256")))
            return entry["executable"].text();
    }
    return std::nullopt;
}

}  // namespace gavel
