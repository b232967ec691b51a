#include "formats/test_folder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/files.hpp"

namespace gavel {
namespace {

constexpr std::size_t max_reported_faults = 10;

struct TestFile {
    fs::path path;
    /// Below the test folder.
    std::string relative;
    TestFileName meaning;
};

/// The files that may make one test.
struct Candidates {
    std::vector<TestFile> inputs;
    std::vector<TestFile> answers;

    void add(TestFile file) { (file.meaning.role == TestRole::input ? inputs : answers).push_back(std::move(file)); }
};

bool is_certain(const TestFile& file) {
    return file.meaning.certain;
}

bool is_compiled(const TestFile& file) {
    const std::string extension = file.path.extension();
    if (!extension.empty() && extension != ".out" && extension != ".a") return false;
    const std::string start = Blob::from_file(file.path).read(8);
    return start.starts_with("\177ELF") || start.starts_with("\xcf\xfa\xed\xfe") || start.starts_with("MZ\x90") ||
           start == "!<arch>\n";
}

std::string decoded_digest(const fs::path& path) {
    const Blob blob = Blob::from_file(path);
    const auto bytes = blob.open();
    return sha256(*decoding_reader(*bytes));
}

std::string without_extension(fs::path path) {
    return path.replace_extension();
}

/// A listing tells links from files, so this examines links alone.
void refuse_dangling_links(const std::set<std::string>& folders) {
    for (const std::string& folder : folders) {
        std::error_code ignored;
        for (const auto& entry : fs::directory_iterator(folder, ignored)) {
            if (!entry.is_symlink(ignored) || entry.exists(ignored)) continue;
            const std::string name = entry.path().filename();
            if (!is_litter(name) && read_test_file_name(name))
                throw ProblemError(fmt::format("this is a link to {}, which is not there",
                                               fs::read_symlink(entry.path(), ignored).native()),
                                   "restore that file, or remove the link", entry.path().lexically_normal());
        }
    }
}

/// Matches inputs with answers. It reads a file only where names leave a doubt.
class Pairing {
public:
    Pairing(const fs::path& folder, const std::vector<fs::path>& files) {
        const std::size_t prefix_size = (folder / "").native().size();
        std::set<std::string> folders;
        for (const fs::path& path : files) {
            folders.insert(path.native().substr(0, path.native().rfind('/') + 1));
            std::string relative = path.native().substr(prefix_size);
            if (auto meaning = read_test_file_name(relative)) {
                Candidates& candidates = by_key_[meaning->key];
                candidates.add({path, std::move(relative), std::move(*meaning)});
            } else {
                other_stems_.insert(without_extension(relative));
            }
        }
        refuse_dangling_links(folders);
    }

    std::vector<TestDefinition> take_tests() {
        for (auto& [key, candidates] : by_key_) {
            drop_bystanders(candidates);
            candidates.inputs.size() > 1 ? pair_by_exact_name(candidates) : pair(candidates);
        }
        sort_tests(tests_);
        for (std::size_t i = 1; i < tests_.size(); ++i)
            if (tests_[i - 1].name == tests_[i].name)
                refuse_twins(tests_[i].origin.path(), tests_[i - 1].origin.text(), tests_[i].name);
        if (faults_.size() > max_reported_faults) {
            const std::size_t more = faults_.size() - max_reported_faults;
            faults_.resize(max_reported_faults);
            faults_.push_back({fmt::format("and {} more like these", more)});
        }
        if (!faults_.empty()) throw Error(std::move(faults_));
        return std::move(tests_);
    }

private:
    /// Such as a.out, or 1000 and 1000.out beside 1000.cpp.
    bool is_named_like_a_program(const TestFile& file) const {
        return file.path.filename() == "a.out" ||
               (!other_stems_.empty() && other_stems_.contains(without_extension(file.relative)));
    }

    void drop_bystanders(Candidates& candidates) const {
        if (candidates.answers.empty() || std::ranges::any_of(candidates.inputs, is_certain))
            std::erase_if(candidates.inputs, std::not_fn(is_certain));
        if (candidates.inputs.empty() || std::ranges::any_of(candidates.answers, is_certain))
            std::erase_if(candidates.answers, std::not_fn(is_certain));
        const bool plain_pair = candidates.inputs.size() == 1 && candidates.answers.size() == 1;
        const auto is_program = [&](const TestFile& file) {
            return (!plain_pair || is_named_like_a_program(file)) && is_compiled(file);
        };
        std::erase_if(candidates.inputs, is_program);
        std::erase_if(candidates.answers, is_program);
        if (candidates.answers.empty()) std::erase_if(candidates.inputs, std::not_fn(is_certain));
        if (candidates.inputs.empty())
            std::erase_if(candidates.answers, [](const TestFile& file) { return file.path.filename() == "a.out"; });
    }

    /// A.in and a.in are two tests, if each answer says which it belongs to.
    void pair_by_exact_name(const Candidates& candidates) {
        std::map<std::string, Candidates> by_name;
        for (const TestFile& input : candidates.inputs) by_name[input.meaning.name].add(input);
        for (const TestFile& answer : candidates.answers) {
            if (const auto found = by_name.find(answer.meaning.name); found != by_name.end())
                found->second.add(answer);
            else
                refuse(answer.path,
                       fmt::format("this could be the answer to {} or to {}", candidates.inputs[0].relative,
                                   candidates.inputs[1].relative),
                       "rename it after its input");
        }
        for (const auto& [name, part] : by_name) pair(part);
    }

    void pair(const Candidates& candidates) {
        if (candidates.inputs.empty()) {
            for (const TestFile& answer : candidates.answers)
                refuse(answer.path, "this answer has no input", "add the input, or remove this file");
            return;
        }
        const TestFile& input = candidates.inputs.front();
        if (candidates.inputs.size() > 1)
            return refuse_twins(input.path, candidates.inputs[1].relative, input.meaning.name);
        TestDefinition test{TestSettings{input.meaning.name, input.path}, Blob::from_file(input.path)};
        for (const TestFile& answer : candidates.answers) {
            if (!test.answer)
                test.answer = Blob::from_file(answer.path);
            else if (decoded_digest(answer.path) != decoded_digest(test.answer->path()))
                refuse(input.path,
                       fmt::format("this input has two answers that disagree, {} and {}",
                                   candidates.answers.front().relative, answer.relative),
                       "remove the wrong one");
        }
        tests_.push_back(std::move(test));
    }

    void refuse_twins(const fs::path& file, const std::string& other, const std::string& name) {
        refuse(file, fmt::format("this and {} are both the input of test '{}'", other, name), "rename or remove one");
    }

    void refuse(const fs::path& file, std::string message, const std::string& remedy) {
        faults_.push_back({std::move(message), faults_.empty() ? remedy + "; " + understood_test_names() : remedy,
                           file.lexically_normal()});
    }

    std::map<std::string, Candidates> by_key_;
    std::set<std::string> other_stems_;
    std::vector<TestDefinition> tests_;
    Diagnostics faults_;
};

fs::path or_current(const fs::path& folder) {
    return folder.empty() ? "." : folder;
}

}  // namespace

std::vector<TestDefinition> find_tests(const fs::path& folder) {
    return Pairing(or_current(folder), list_files_below(or_current(folder))).take_tests();
}

std::vector<TestDefinition> find_tests_directly_in(const fs::path& folder) {
    std::vector<fs::path> files, role_folders;
    bool has_input_folder = false;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(or_current(folder), ignored)) {
        const std::string name = entry.path().filename();
        if (is_litter(name)) continue;
        if (entry.is_regular_file(ignored) || !entry.exists(ignored)) {
            files.push_back(entry.path());
        } else if (const auto role = role_of_folder(name)) {
            role_folders.push_back(entry.path());
            has_input_folder |= role == TestRole::input;
        }
    }
    // Alone, an out/ folder is more likely a compiler's.
    if (!has_input_folder) role_folders.clear();
    for (const fs::path& each : role_folders)
        for (fs::path& file : list_files_below(each)) files.push_back(std::move(file));
    std::sort(files.begin(), files.end(), [](const auto& a, const auto& b) { return a.native() < b.native(); });
    return Pairing(or_current(folder), files).take_tests();
}

void sort_tests(std::vector<TestDefinition>& tests) {
    const auto natural = [](const TestDefinition& a, const TestDefinition& b) { return natural_less(a.name, b.name); };
    std::ranges::sort(tests, natural);
    for (TestDefinition& test : tests) test.is_sample = is_sample_name(test.name);
    std::ranges::stable_partition(tests, &TestDefinition::is_sample);
}

}  // namespace gavel
