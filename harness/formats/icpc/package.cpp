#include "formats/icpc/package.hpp"

#include <algorithm>

namespace gavel::icpc {

bool Package::is_new(const Diagnostic& diagnostic) {
    // Many tests inherit one setting, and so meet the same fault.
    return said_.insert(std::to_string(diagnostic.line) + one_line(diagnostic)).second;
}

void Package::refuse(const Diagnostic& fault) {
    if (is_new(fault)) faults_.push_back(fault);
}

void Package::note(const Diagnostic& remark) {
    if (is_new(remark)) problem.warnings.push_back(remark);
}

void Package::warn(std::string message, std::string help, const fs::path& file) {
    note(warning(std::move(message), std::move(help), shown_path(file)));
}

void Package::warn_of_unknown_keys(const Value& map, const Strings& known) {
    for (const auto& [key, value] : map.members()) {
        if (contains(known, key)) continue;
        Diagnostic remark =
            value.fault("the unknown key '" + key + "' is ignored", "did you mean '" + nearest_word(key, known) + "'?");
        remark.severity = Severity::warning;
        note(remark);
    }
}

Value Package::read_map(const fs::path& file) {
    Value map;
    if (!is_file(file)) return map;
    attempt([&] {
        std::string text = read_text_file(file, 1 << 20);
        for (const auto& [name, value] : constants) text = replace_all(text, "{{" + name + "}}", value);
        Value read = parse_yaml(text, shown_path(file));
        if (!read.members().empty()) map = std::move(read);
    });
    return map;
}

Problem Package::finish() {
    if (faults_.empty()) return std::move(problem);
    faults_.insert(faults_.end(), problem.warnings.begin(), problem.warnings.end());
    throw Error(faults_);
}

std::vector<fs::path> entries_of(const fs::path& folder) {
    std::vector<fs::path> entries = list_folder(folder);
    std::erase_if(entries, [](const fs::path& entry) { return entry.filename().native().starts_with('-'); });
    std::sort(entries.begin(), entries.end());
    return entries;
}

}  // namespace gavel::icpc
