#include "formats/icpc/data.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gavel::icpc {
namespace {

constexpr std::size_t max_folders = 10'000;

Value inherit(const Value& own, const Value& inherited) {
    Value all = Value::map(own.members());
    for (const auto& [key, value] : inherited.members())
        if (std::none_of(own.members().begin(), own.members().end(),
                         [&name = key](const Value::Member& member) { return member.first == name; }))
            all.set(key, value);
    return all;
}

bool is_link(const fs::path& path) {
    std::error_code ignored;
    return fs::is_symlink(path, ignored);
}

/// Why a test's file cannot be used, if it cannot.
std::optional<std::string> defect_of(const fs::path& file) {
    if (!is_file(file))
        return is_link(file) ? "is a link to the missing " + fs::read_symlink(file).native() : "is missing";
    if (fs::file_size(file) < 200 && Blob::from_file(file).read().starts_with("version https://git-lfs."))
        return "is only a Git LFS pointer";
    return std::nullopt;
}

class DataReader {
public:
    explicit DataReader(Package& package) : package_(package), listed_(read_listed_data(package)) {}

    std::vector<DataFolder> read() {
        read_folder(package_.folder / "data", "", Value());
        return std::move(folders_);
    }

private:
    std::size_t read_folder(const fs::path& path, const std::string& name, const Value& inherited) {
        const std::size_t index = folders_.size();
        folders_.emplace_back();
        DataFolder folder{name, path};
        read_settings(folder, inherited);
        const std::vector<fs::path> entries = entries_of(path);
        package_.warn_of_forbidden_names(path);
        package_.faults.required([&] { add_static_test(folder); });
        // A dialogue may do without answers, but one that is missing among others has been lost.
        const bool needs_answers = !package_.has_dialogue() || std::ranges::any_of(entries, [](const fs::path& each) {
            return each.extension() == ".ans";
        });
        auto children = children_of(entries, name.empty());
        add_listed_children(name, children);
        for (const auto& [base, is_group] : children) {
            const std::string child = name.empty() ? base : fmt::format("{}/{}", name, base);
            if (is_group && (!is_folder(path / base) || may_enter(path / base)))
                folder.members.push_back({true, read_folder(path / base, child, folder.settings)});
            else if (!is_group && add_test(path / base, child, folder.settings, needs_answers))
                folder.members.push_back({false, package_.problem.tests.size() - 1});
        }
        folders_[index] = std::move(folder);
        return index;
    }

    void read_settings(DataFolder& folder, const Value& inherited) {
        const fs::path legacy = folder.path / "testdata.yaml", modern = folder.path / "test_group.yaml";
        const bool prefers_legacy = package_.is_legacy() ? is_file(legacy) : !is_file(modern);
        const fs::path& file = prefers_legacy ? legacy : modern;
        if (is_file(file)) folder.settings_file = file.filename();
        folder.own_settings = package_.read_map(file);
        if (const auto listed = listed_.folders.find(folder.name);
            listed != listed_.folders.end() && listed->second && !is_file(file)) {
            folder.settings_file = (package_.is_legacy() ? legacy : modern).filename();
            folder.own_settings = listed->second;
        }
        folder.settings = inherit(folder.own_settings, inherited);
        package_.warn_of_unknown_keys(folder.own_settings, known_keys_);
    }

    /// Drafts keep its settings in a map of their own, or say just true.
    void add_static_test(DataFolder& folder) {
        const Value &draft = folder.own_settings["static_validation"], &score = static_validation_score(folder);
        if (!score && !(draft.is_map() || draft.flag_or(false))) return;
        const fs::path validator = package_.folder / "static_validator";
        if (entries_of(validator).empty())
            (score ? score : draft).fail("there is no static validator to run", "add one in static_validator/");
        const Value& arguments = draft.is_map() ? draft["args"] : folder.own_settings["static_validator_args"];
        folder.members.push_back({false, package_.problem.tests.size()});
        package_.problem.tests.push_back(
            {TestSettings{fs::path(folder.name) / "(static validation)", folder.path / folder.settings_file},
             Blob(),
             Blob(),
             {},
             StaticCheck{tool_at(validator, package_), arguments.words()}});
    }

    /// The base name of each test and folder, in order, and whether it is a folder.
    std::set<std::pair<std::string, bool>> children_of(const std::vector<fs::path>& entries, bool is_root) {
        std::set<std::pair<std::string, bool>> children;
        for (const fs::path& entry : entries) {
            const bool is_test = !is_folder(entry) && (entry.extension() == ".in" || entry.extension() == ".ans");
            if (is_root && entry.filename() != "sample" && entry.filename() != "secret") {
                if (is_test || !entries_of(entry).empty())
                    package_.warn("this is not run: only data/sample and data/secret are judged",
                                  "move it there if it is meant for the submissions", entry);
            } else if (is_test) {
                children.emplace(entry.stem(), false);
            } else if (is_folder(entry) && (package_.is_legacy() || entry.extension() != ".files")) {
                children.emplace(entry.filename(), true);
            } else if (is_link(entry) && !entry.has_extension() && !is_file(entry)) {
                package_.faults.add_error({"this link leads nowhere", "restore its target, or remove it", entry});
            }
        }
        return children;
    }

    void add_listed_children(const std::string& folder, std::set<std::pair<std::string, bool>>& children) const {
        const std::string prefix = folder.empty() ? "" : folder + "/";
        for (auto at = listed_.tests.lower_bound(prefix); at != listed_.tests.end() && at->first.starts_with(prefix);
             ++at) {
            const std::string rest = at->first.substr(prefix.size());
            children.emplace(rest.substr(0, rest.find('/')), contains(rest, "/"));
        }
    }

    void add_listed_test(const std::string& name, const Value& inherited) {
        const ListedData::Test& listed = listed_.tests.at(name);
        TestDefinition test = listed.test;
        test.name = name;
        test.is_sample = name.starts_with("sample/");
        if (package_.has_dialogue() && !test.answer) test.answer = Blob::from_bytes("");
        package_.faults.required([&] { apply_arguments(inherit(listed.settings, inherited), package_, test); });
        package_.problem.tests.push_back(std::move(test));
    }

    bool may_enter(const fs::path& folder) {
        if (is_within(fs::canonical(folder.parent_path()), fs::canonical(folder)))
            package_.faults.add_fatal({"this link leads to a folder that holds it", "remove it", folder});
        else if (folders_.size() >= max_folders)
            package_.faults.add_fatal({fmt::format("there are over {} folders of tests", max_folders),
                                       "check for links that lead in a circle", package_.folder / "data"});
        else
            return true;
        return false;
    }

    bool is_usable(const fs::path& file, const std::string& test) {
        const auto defect = defect_of(file);
        if (defect)
            package_.faults.add_error({fmt::format("this file {}, so test {} is left out", *defect, test),
                                       "restore the file, or remove the test", file});
        return !defect;
    }

    bool add_test(const std::string& base, const std::string& name, const Value& inherited, bool needs_answer) {
        if (listed_.tests.contains(name)) {
            add_listed_test(name, inherited);
            return true;
        }
        const fs::path input = base + ".in", answer = base + ".ans", files = base + ".files";
        const bool is_to_be_answered =
            needs_answer && !package_.has_dialogue() && !is_file(answer) && listed_.answer_writers.contains(name);
        // Such a sample is only for the statement.
        if (!is_file(input) && !is_link(input) && is_file(base + ".interaction")) return false;
        if (package_.has_dialogue() && is_file(base + ".interaction") && !is_file(answer) && !is_link(answer))
            needs_answer = false;
        const bool has_input = is_usable(input, name),
                   has_answer = !needs_answer || is_to_be_answered || is_usable(answer, name);
        if (!has_input || !has_answer) return false;
        TestDefinition test{
            TestSettings{.name = name, .origin = input, .is_sample = name.starts_with("sample/")},
            Blob::from_file(input),
        };
        if (is_to_be_answered)
            test.answer_writer = listed_.answer_writers.at(name);
        else
            test.answer = needs_answer ? Blob::from_file(answer) : Blob::from_bytes("");
        const Value own = package_.is_legacy() ? Value() : package_.read_map(base + ".yaml");
        package_.warn_of_unknown_keys(own, known_keys_);
        package_.faults.required([&] { apply_arguments(inherit(own, inherited), package_, test); });
        if (!package_.is_legacy() && is_folder(files))
            for (const fs::path& file : list_files_below(files))
                test.files.push_back({file.lexically_relative(files), Blob::from_file(file)});
        package_.problem.tests.push_back(std::move(test));
        return true;
    }

    Package& package_;
    const ListedData listed_;
    std::vector<DataFolder> folders_;
    const Strings known_keys_ = split_words(
        "on_reject grading grader_flags accept_score reject_score range input_validator_flags output_validator_flags "
        "max_score score_aggregation scoring require_pass args input_validator_args output_validator_args "
        "static_validation static_validation_score static_validator_args input_visualizer_args output_visualizer_args "
        "full_feedback "
        "hint description");
};

}  // namespace

const Value& static_validation_score(const DataFolder& folder) {
    const Value& draft = folder.own_settings["static_validation"];
    return draft.is_map() ? draft["score"] : folder.own_settings["static_validation_score"];
}

std::vector<DataFolder> read_data(Package& package) {
    return DataReader(package).read();
}

}  // namespace gavel::icpc
