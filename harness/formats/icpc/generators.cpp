// BAPCtools' generators.yaml, which describes data/ so that it need not be committed.
#include <fmt/core.h>
#include <algorithm>

#include "base/digest.hpp"
#include "formats/icpc/data.hpp"

namespace gavel::icpc {
namespace {

constexpr std::int64_t most_copies = 100, most_retries = 1000;
constexpr std::size_t most_listed_tests = 100'000;
/// What {name} stands for.
constexpr const char* written_name = "testcase";

/// Entries of a list get a number in front, which depends on all the others, and copies get one behind.
std::string without_numbers(const std::string& name) {
    Strings parts = split(name, '/');
    for (std::string& part : parts) {
        const std::size_t start = part.find_first_not_of("-0123456789");
        part = start == std::string::npos ? "" : part.substr(start, part.find_last_not_of("-0123456789") + 1 - start);
    }
    return join(parts, "/");
}

bool is_listed_folder(const Value& entry) {
    const Strings keys_of_tests = split_words("copy generate count match in ans out interaction");
    return entry.is_map() && std::ranges::none_of(entry.members(), [&](const Value::Member& member) {
               return contains(keys_of_tests, member.first);
           });
}

bool has_count(const Value& entry) {
    return entry.is_map() && entry["count"];
}

std::vector<std::int64_t> counts_of(const Value& entry) {
    if (!has_count(entry)) return {1};
    const Value& count = entry["count"];
    std::vector<std::int64_t> counts;
    if (count.is_list()) {
        for (const Value& each : count.items()) counts.push_back(each.integer());
    } else {
        const Strings ends = split(replace_all(count.text(), "..=", ":"), ':');
        const auto first = ends.size() == 2 ? to_integer(ends.front()) : 1, last = to_integer(ends.back());
        for (std::int64_t value = first.value_or(0);
             first && value <= last && value < INT32_MAX && std::ssize(counts) <= most_copies; ++value)
            counts.push_back(value);
    }
    if (counts.empty() || std::ssize(counts) > most_copies)
        count.fail(fmt::format("a count gives from 1 to {} tests", most_copies), "write it as 3, [1, 5] or 2..=4");
    return counts;
}

/// A list keeps its order, and a map is sorted.
std::vector<Value::Member> entries_in(const Value& data) {
    std::vector<Value::Member> entries;
    for (const Value& map : data.is_list() ? data.items() : std::vector{data}) append(entries, map.members());
    if (!data.is_list()) std::ranges::stable_sort(entries, {}, &Value::Member::first);
    return entries;
}

std::size_t count_numbered_tests(const Value& folder) {
    std::size_t total = 0;
    for (const auto& [key, entry] : entries_in(folder["data"]))
        total += is_listed_folder(entry)    ? count_numbered_tests(entry)
                 : folder["data"].is_list() ? counts_of(entry).size()
                                            : 0;
    return total;
}

std::string numbered(const std::string& key, std::size_t number, std::size_t total) {
    return fmt::format("{:0{}}{}{}", number, std::to_string(total).size(), key.empty() ? "" : "-", key);
}

/// The settings that a folder passes down.
struct Inherited {
    Value solution{};
    std::string salt{};
    std::int64_t retries = 1;

    Inherited with(const Value& entry) const {
        if (!entry.is_map()) return *this;
        return {entry["solution"] ? entry["solution"] : solution, entry["random_salt"].text_or(salt),
                entry["retries"] ? std::clamp<std::int64_t>(entry["retries"].integer(), 1, most_retries) : retries};
    }
};

class ListReader {
public:
    ListReader(Package& package, Value root)
        : package_(package),
          root_(std::move(root)),

          numbered_tests_(count_numbered_tests(root_)) {}

    ListedData read() {
        for (const char* name : {"sample", "secret"})
            if (root_["data"][name]) read_folder(root_["data"][name], name, name, Inherited().with(root_));
        leave_out_stored_tests();
        return std::move(data_);
    }

private:
    void read_folder(const Value& folder, const std::string& key, const std::string& name, const Inherited& outer) {
        const Inherited inherited = outer.with(folder);
        data_.folders[name] = folder["test_group.yaml"] ? folder["test_group.yaml"] : folder["testdata.yaml"];
        for (const Value& included : folder["include"].items()) include(included, name);
        const std::vector<Value::Member> entries = entries_in(folder["data"]);
        const bool is_numbered = folder["data"].is_list();
        const std::size_t folders = std::ranges::count_if(entries, is_listed_folder, &Value::Member::second);
        std::size_t folder_number = 0;
        for (const Value::Member& entry : entries) {
            if (contains(entry.first, "/") || entry.first.starts_with('.') || (entry.first.empty() && !is_numbered))
                entry.second.fail(fmt::format("'{}' cannot name a test or a group", entry.first), "use a plain word");
            if (is_listed_folder(entry.second))
                read_folder(entry.second, entry.first,
                            name + "/" + (is_numbered ? numbered(entry.first, ++folder_number, folders) : entry.first),
                            inherited);
            else
                read_copies(entry, name, is_numbered, inherited.with(entry.second));
        }
        paths_by_key_.emplace(key, name);
    }

    void include(const Value& key, const std::string& folder) {
        if (paths_by_key_.count(key.text()) != 1)
            key.fail(fmt::format("'{}' is not the key of just one earlier test or group", key.text()), "name one");
        const std::string& path = paths_by_key_.find(key.text())->second;
        std::map<std::string, ListedData::Test> copies;
        for (const auto& [name, test] : data_.tests)
            if (name == path || name.starts_with(path + "/")) copies.emplace(folder / fs::path(name).filename(), test);
        data_.tests.merge(copies);
        require_room(key);
    }

    void require_room(const Value& place) const {
        if (data_.tests.size() > most_listed_tests)
            place.fail(fmt::format("this lists over {} tests", most_listed_tests), "list fewer");
    }

    void read_copies(const Value::Member& member, const std::string& folder, bool is_numbered,
                     const Inherited& inherited) {
        const Value& entry = member.second;
        const std::vector<std::int64_t> counts = counts_of(entry);
        const auto [least, most] = std::ranges::minmax(counts);
        const std::size_t width = most - least + 1 == std::ssize(counts)
                                      ? std::max(std::to_string(least).size(), std::to_string(most).size())
                                      : 1;
        for (const std::int64_t count : counts) {
            std::string name =
                folder + "/" + (is_numbered ? numbered(member.first, ++test_number_, numbered_tests_) : member.first);
            if (has_count(entry)) name += fmt::format("-{:0{}}", count, width);
            paths_by_key_.emplace(member.first, name);
            // A fault matters only if the test is to be made.
            try {
                if (entry) data_.tests[name] = read_test(entry, count, inherited);
            } catch (const Error& error) {
                data_.tests[name] = ListedData::Test();
                faults_[name] = error.faults().front();
            }
        }
        require_room(entry);
    }

    ListedData::Test read_test(const Value& entry, std::int64_t count, const Inherited& inherited) {
        ListedData::Test listed{{{.origin = entry.fault("").file, .origin_line = entry.line()}}};
        TestDefinition& test = listed.test;
        if (inherited.solution) test.answer_writer = solution_at(inherited.solution);
        if (!entry.is_map() && entry.text().ends_with(".in"))
            copy_files(entry.text().substr(0, entry.text().size() - 3), entry, listed);
        else if (!entry.is_map() || entry["generate"])
            test.generation = read_command(entry.is_map() ? entry["generate"] : entry, count, inherited);
        if (!entry.is_map()) return listed;
        if (entry["copy"]) copy_files(entry["copy"].text(), entry["copy"], listed);
        for (const auto& [key, blob] : {std::pair{"in", &test.input}, {"ans", &test.answer}})
            if (entry[key]) *blob = Blob::from_bytes(decode_text(entry[key].text()));
        if (entry["yaml"]) listed.settings = entry["yaml"];
        return listed;
    }

    fs::path file_named(const std::string& name, const Value& place) const {
        return package_path(package_.folder, name.starts_with('/') ? name.substr(1) : "generators/" + name, place);
    }

    void copy_files(const std::string& name, const Value& place, ListedData::Test& listed) {
        const std::string base = file_named(name, place);
        if (!is_file(base + ".in") && !is_file(base + ".interaction"))
            place.fail("there is no " + shown_path(base + ".in"), "add that file");
        if (is_file(base + ".in")) listed.test.input = Blob::from_file(base + ".in");
        if (is_file(base + ".ans")) listed.test.answer = Blob::from_file(base + ".ans");
        listed.settings = package_.read_map(base + ".yaml");
    }

    ProgramSource solution_at(const Value& setting) const {
        ProgramSource source = package_.problem.solution_template;
        source.path = package_path(package_.folder, setting.text().substr(setting.text().starts_with('/')), setting);
        if (!fs::exists(source.path))
            setting.fail("there is no such solution", "give a path such as /submissions/accepted/sol.cpp");
        return source;
    }

    ProgramSource generator_named(const std::string& name, const Value& place) {
        const Strings files = root_["generators"][name] ? root_["generators"][name].words() : Strings{name};
        for (const std::string& file : files)
            if (!fs::exists(file_named(file, place)))
                place.fail(fmt::format("there is no generator '{}'", file), "add it to generators/");
        ProgramSource source = tool_at(file_named(files.at(0), place), package_);
        for (std::size_t i = 1; i < files.size(); ++i)
            source.companions[""].push_back(
                {fs::path(files[i]).filename(), Blob::from_file(file_named(files[i], place))});
        return source;
    }

    Generation read_command(const Value& setting, std::int64_t count, const Inherited& inherited) {
        const std::string command = replace_all(trim(setting.text()), "{count}", std::to_string(count));
        const Strings words = split_words(command);
        if (words.empty()) setting.fail("this command is empty", "name a generator");
        Generation generation{generator_named(words.front(), setting)};
        generation.seed =
            sha512_suffix(inherited.salt + (count == 1 ? "" : fmt::format(":{}", count - 1)) + command) & INT32_MAX;
        generation.retries = static_cast<int>(inherited.retries - 1);
        for (std::size_t i = 1; i < words.size(); ++i) {
            const std::string seed = last_match("[{]seed:[0-9]+[}]", words[i]);
            generation.arguments.push_back(
                replace_all(seed.empty() ? words[i] : replace_all(words[i], seed, "{seed}"), "{name}", written_name));
        }
        if (contains(command, "{name}")) {
            generation.output_files = {std::string(written_name) + ".in"};
            generation.answer_file = std::string(written_name) + ".ans";
        }
        return generation;
    }

    /// BAPCtools has numbered tests in several ways, so one that is stored under other numbers counts too.
    void leave_out_stored_tests() {
        const fs::path data = package_.folder / "data";
        std::multiset<std::string> others;
        for (const fs::path& file : list_files_below(data)) {
            if (file.extension() != ".in") continue;
            const std::string name = file.lexically_relative(data).replace_extension();
            const auto listed = data_.tests.extract(name);
            if (!listed) others.insert(without_numbers(name));
            if (listed && listed.mapped().test.answer_writer)
                data_.answer_writers[name] = *listed.mapped().test.answer_writer;
        }
        std::erase_if(data_.tests, [&](const auto& entry) {
            const TestDefinition& test = entry.second.test;
            if (others.extract(without_numbers(entry.first))) return true;
            if (faults_.contains(entry.first)) package_.faults.add_error(faults_.at(entry.first));
            return !test.input && !test.generation;
        });
    }

    Package& package_;
    const Value root_;
    const std::size_t numbered_tests_;
    std::size_t test_number_ = 0;
    std::multimap<std::string, std::string> paths_by_key_;
    std::map<std::string, Diagnostic> faults_;
    ListedData data_;
};

}  // namespace

ListedData read_listed_data(Package& package) {
    const fs::path file = package.folder / "generators/generators.yaml";
    if (!is_file(file)) return {};
    try {
        const std::string text = read_text_file(file);
        const std::string filled = fill_constants(text, package.constants, 2 * text.size() + mib).value_or(text);
        return ListReader(package, parse_yaml(filled, file)).read();
    } catch (const Error& error) {
        if (entries_of(package.folder / "data/secret").empty()) throw;
        Diagnostic fault = error.faults().front();
        fault.message = "only the tests in data/ are run, since this cannot be read: " + fault.message;
        package.faults.add_warning(fault);
        return {};
    }
}

}  // namespace gavel::icpc
