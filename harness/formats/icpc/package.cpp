#include "formats/icpc/package.hpp"

#include <algorithm>
#include <cctype>

namespace gavel::icpc {

namespace {

bool is_allowed_name(const fs::path& entry) {
    // The format's own table of languages has this extension.
    const std::string name = entry.extension() == ".c++" ? entry.stem() : entry.filename();
    const auto is_allowed = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '.' || c == '-'; };
    return !name.starts_with('-') && std::all_of(name.begin(), name.end(), is_allowed);
}

}  // namespace

void Package::warn_of_forbidden_names(const fs::path& parent) {
    for (const fs::path& entry : list_folder(parent)) {
        if (is_allowed_name(entry) || entry.extension() == ".ans") continue;
        const Diagnostic fault{"this is left out, since the format does not allow its name",
                               "use only letters, digits, _, . and -, and start with neither . nor -",
                               shown_path(entry)};
        // Later versions say that such a file is ignored. In the legacy one it is a mistake, and may have been meant to
        // count.
        is_legacy() ? faults.add_error(fault) : faults.add_warning(fault);
    }
}

void Package::warn(std::string message, std::string help, const fs::path& file) {
    faults.add_warning({std::move(message), std::move(help), shown_path(file)});
}

void Package::warn_of_unknown_keys(const Value& map, const Strings& known) {
    for (const auto& [key, value] : map.members()) {
        if (contains(known, key)) continue;
        faults.add_warning(value.fault("the unknown key '" + key + "' is ignored",
                                       "did you mean '" + nearest_word(key, known) + "'?"));
    }
}

Value Package::read_map(const fs::path& file) {
    Value map;
    if (!is_file(file)) return map;
    faults.required([&] {
        const auto text = fill_constants(read_text_file(file, 1 << 20), constants, 1 << 20);
        if (!text) throw Error("with its constants, this file is larger than 1 MiB", "shorten them", shown_path(file));
        Value read = parse_yaml(*text, shown_path(file));
        if (!read.members().empty()) map = std::move(read);
    });
    return map;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
    std::vector<fs::path> entries = list_folder(folder);
    std::erase_if(entries, std::not_fn(is_allowed_name));
    std::sort(entries.begin(), entries.end());
    return entries;
}

}  // namespace gavel::icpc
