#include "formats/icpc/package.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace gavel::icpc {
namespace {

bool is_allowed_name(const fs::path& entry) {
    // The format's own table of languages has this extension.
    const std::string name = entry.extension() == ".c++" ? entry.stem() : entry.filename();
    const auto is_allowed = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '.' || c == '-'; };
    return !name.starts_with('-') && std::ranges::all_of(name, is_allowed);
}

}  // namespace

void Package::warn_of_forbidden_names(const fs::path& parent) {
    for (const fs::path& entry : list_folder(parent))
        if (!is_allowed_name(entry) && entry.extension() != ".ans")
            warn("this is left out, since the format does not allow its name",
                 "use only letters, digits, _, . and -, and start with neither . nor -", entry);
}

void Package::warn(std::string message, std::string help, const fs::path& file) {
    faults.add_warning({std::move(message), std::move(help), file});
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
        if (!text) throw ProblemError("with its constants, this file is larger than 1 MiB", "shorten them", file);
        Value read = parse_yaml(*text, file);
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

namespace {

/// Each word keeps the setting that it came from, for messages.
using Flags = std::vector<std::pair<std::string, const Value*>>;

const Value& setting_for(const Value& settings, const std::string& role) {
    const Value& modern = settings[role + "_validator_args"];
    return modern ? modern : settings[role + "_validator_flags"];
}

void add_flags(const Value& setting, Flags& flags) {
    for (const std::string& word : (setting.is_map() ? setting.at("flags") : setting).words())
        flags.emplace_back(word, &setting);
}

double tolerance_after(const Flags& flags, std::size_t at) {
    const auto tolerance = at + 1 < flags.size() ? to_number(flags[at + 1].first) : std::nullopt;
    if (!tolerance || *tolerance < 0)
        flags[at].second->fail(fmt::format("'{}' needs a number that is at least 0", flags[at].first),
                               fmt::format("write it as in '{} 1e-6'", flags[at].first));
    return *tolerance;
}

Comparator default_validator(const Flags& flags, Package& package) {
    const Strings known = split_words(
        "case_sensitive space_change_sensitive float_tolerance float_absolute_tolerance float_relative_tolerance");
    Comparator comparator{.ignore_case = true};
    for (std::size_t i = 0; i < flags.size(); ++i) {
        const auto& [flag, setting] = flags[i];
        if (!contains(known, flag))
            setting->fail(fmt::format("the default validator has no flag '{}'", flag),
                          fmt::format("did you mean '{}'?", nearest_word(flag, known)));
        if (flag == "case_sensitive") {
            comparator.ignore_case = false;
        } else if (flag == "space_change_sensitive") {
            comparator.kind = Comparator::Kind::spaced_tokens;
        } else {
            const bool absolute = flag != "float_relative_tolerance", relative = flag != "float_absolute_tolerance";
            if (package.dialect == Dialect::modern &&
                ((absolute && comparator.absolute_tolerance) || (relative && comparator.relative_tolerance)))
                setting->fail("a tolerance is set twice", "keep one of them");
            const double tolerance = tolerance_after(flags, i++);
            if (tolerance >= 1)
                package.faults.add_warning(setting->fault(
                    fmt::format("a tolerance of {} accepts numbers that are far from the answer", flags[i].first),
                    "if a small one is meant, write it as in 1e-6"));
            if (absolute) comparator.absolute_tolerance = tolerance;
            if (relative) comparator.relative_tolerance = tolerance;
        }
    }
    return comparator;
}

std::map<std::string, Strings> input_validator_arguments(const Value& setting) {
    if (!setting.is_map()) return {{"", setting.words()}};
    if (setting["flags"]) return {{fs::path(setting["name"].text_or("")).stem(), setting["flags"].words()}};
    std::map<std::string, Strings> by_name;
    for (const auto& [name, words] : setting.members()) by_name[fs::path(name).stem()] = words.words();
    return by_name;
}

}  // namespace

void apply_arguments(const Value& settings, Package& package, TestDefinition& test) {
    Flags flags;
    add_flags(package.settings["validator_flags"], flags);
    add_flags(setting_for(settings, "output"), flags);
    if (package.has_custom_validator) {
        test.referee_arguments.emplace();
        for (const auto& [word, setting] : flags) test.referee_arguments->push_back(word);
    } else {
        test.comparator = default_validator(flags, package);
    }
    test.arguments = settings["args"].words();
    test.validator_arguments = input_validator_arguments(setting_for(settings, "input"));
}

}  // namespace gavel::icpc
