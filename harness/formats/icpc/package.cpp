#include "formats/icpc/package.hpp"

#include <algorithm>

namespace gavel::icpc {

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
        std::string text = read_text_file(file, 1 << 20);
        for (const auto& [name, value] : constants) text = replace_all(text, "{{" + name + "}}", value);
        Value read = parse_yaml(text, shown_path(file));
        if (!read.members().empty()) map = std::move(read);
    });
    return map;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
    std::vector<fs::path> entries = list_folder(folder);
    std::erase_if(entries, [](const fs::path& entry) { return entry.filename().native().starts_with('-'); });
    std::sort(entries.begin(), entries.end());
    return entries;
}

}  // namespace gavel::icpc
