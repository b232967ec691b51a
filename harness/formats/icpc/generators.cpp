#include "formats/icpc/data.hpp"

#include <fmt/core.h>

namespace gavel::icpc {
namespace {

constexpr std::size_t max_names_shown = 10;

/// Entries of a list get a number in front, which depends on all the others. Names are compared without it.
std::string without_numbers(const std::string& name) {
    Strings parts = split(name, '/');
    for (std::string& part : parts) {
        const std::size_t end = part.find_first_not_of("0123456789");
        if (end == std::string::npos)
            part.clear();
        else if (end > 0 && part[end] == '-')
            part.erase(0, end + 1);
    }
    return join(parts, "/");
}

std::int64_t copies_of(const Value& entry) {
    if (!entry.is_map() || !entry["count"]) return 1;
    const Value& count = entry["count"];
    if (count.is_list()) return std::ssize(count.items());
    const Strings ends = split(replace_all(count.text(), "..=", ":"), ':');
    if (ends.size() != 2) return count.integer();
    return to_integer(ends[1]).value_or(0) - to_integer(ends[0]).value_or(0) + 1;
}

class Inventory {
public:
    explicit Inventory(const std::vector<TestDefinition>& tests) {
        for (const TestDefinition& test : tests) {
            names_.insert(test.name);
            unclaimed_.insert(without_numbers(test.name));
        }
    }

    Strings missing;

    void check(const Value& entry, const std::string& name, bool is_numbered) {
        if (entry.is_map() && entry["data"]) return check_folder(entry["data"], name, is_numbered);
        if (!entry || (entry.is_map() && !entry["generate"] && !entry["copy"] && !entry["in"])) return;
        const std::int64_t copies = copies_of(entry);
        const bool is_there = is_numbered || copies != 1 ? claim(without_numbers(name), copies) : names_.contains(name);
        if (!is_there) missing.push_back(name.ends_with('/') ? fmt::format("{}(line {})", name, entry.line()) : name);
    }

private:
    void check_folder(const Value& data, const std::string& name, bool is_numbered) {
        for (const Value& map : data.is_list() ? data.items() : std::vector{data})
            for (const auto& [key, entry] : map.members())
                check(entry, fmt::format("{}/{}", name, key), is_numbered || data.is_list());
    }

    /// Copies may have a number behind the name too.
    bool claim(const std::string& name, std::int64_t copies) {
        for (auto at = unclaimed_.lower_bound(name); copies > 0 && at != unclaimed_.end() && at->starts_with(name);) {
            const bool matches = at->find_first_not_of("-0123456789", name.size()) == std::string::npos;
            copies -= matches;
            at = matches ? unclaimed_.erase(at) : std::next(at);
        }
        return copies <= 0;
    }

    std::set<std::string> names_;
    std::multiset<std::string> unclaimed_;
};

}  // namespace

void warn_of_ungenerated_tests(Package& package) {
    const fs::path file = package.folder / "generators/generators.yaml";
    if (!is_file(file)) return;
    const std::string help = "gavel does not run generators.yaml; make the tests with BAPCtools' `bt generate`";
    Inventory inventory(package.problem.tests);
    try {
        const Value root = load_yaml(file);
        for (const char* name : {"sample", "secret"}) inventory.check(root["data"][name], name, false);
    } catch (const Error& error) {
        return package.warn(fmt::format("cannot tell whether this lists tests that data/ lacks: {}", error.what()),
                            help, file);
    }
    Strings& missing = inventory.missing;
    if (missing.empty()) return;
    if (const std::size_t count = missing.size(); count > max_names_shown) {
        missing.resize(max_names_shown);
        missing.push_back(fmt::format("and {} more", count - max_names_shown));
    }
    package.warn("these tests are not in data/, so they are not run: " + join(missing, ", "), help, file);
}

}  // namespace gavel::icpc
