#include "formats/test_folder.hpp"

#include <algorithm>
#include <initializer_list>

namespace gavel {
namespace {

constexpr std::string_view separators = "._- ";
constexpr std::size_t npos = std::string_view::npos;

bool is_number(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, is_digit);
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

std::optional<TestRole> role_of_word(std::string_view word) {
    if (is_one_of(word, {"in", "inp", "input"})) return TestRole::input;
    if (is_one_of(word, {"out", "output", "ans", "answer", "expected"})) return TestRole::answer;
    return std::nullopt;
}

std::optional<TestRole> role_of_extension(std::string_view extension) {
    return is_one_of(extension, {"a", "sol", "ok"}) ? TestRole::answer : role_of_word(extension);
}

/// In lower case. The "2a" of name.in.2a is part of the name, not an extension.
std::string extension_of(std::string_view file) {
    const std::size_t dot = file.rfind('.');
    if (dot == npos || dot + 1 == file.size() || is_digit(file[dot + 1])) return {};
    return ascii_lower(file.substr(dot + 1));
}

std::string_view without_test_extension(std::string_view file) {
    return extension_of(file).empty() ? file : file.substr(0, file.rfind('.'));
}

bool is_named_like_a_note(std::string_view file) {
    return is_one_of(ascii_lower(without_test_extension(file)), {"readme", "license", "makefile", "cmakelists"});
}

bool is_never_a_test(std::string_view file) {
    const std::string lower = ascii_lower(file);
    return (is_named_like_a_note(file) && !role_of_extension(extension_of(file))) || lower.ends_with(".h.in") ||
           is_named_like_a_source(file) ||
           is_one_of(extension_of(lower), {"h",   "hpp",  "pyc", "class", "jar", "sh",  "bat",  "o",   "exe", "md",
                                           "pdf", "html", "tex", "png",   "jpg", "zip", "yaml", "yml", "bak", "log"});
}

struct Mark {
    TestRole role;
    std::string rest;
};

/// Finds a word that a number or the end follows, as in input1, sum.in.2a, 3_out and I.1.
std::optional<Mark> find_marking_word(std::string_view stem) {
    const std::string lower = ascii_lower(stem);
    if (lower.size() > 2 && (lower.starts_with("i.") || lower.starts_with("o.")) && is_digit(lower[2]))
        return Mark{lower[0] == 'i' ? TestRole::input : TestRole::answer, std::string(stem.substr(2))};
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
    std::optional<Mark> last;
    for (std::size_t start = 0, end = 0; (start = lower.find_first_of(letters, end)) != npos;) {
        end = std::min(lower.find_first_not_of(letters, start), lower.size());
        const auto role = role_of_word(std::string_view(lower).substr(start, end - start));
        const std::size_t next = lower.find_first_not_of(separators, end);
        if (!role || (next != npos && !is_digit(lower[next]))) continue;
        const std::string_view before = stem.substr(0, start);
        last = Mark{*role, next == npos ? std::string(before.substr(0, before.find_last_not_of(separators) + 1))
                                        : std::string(before).append(stem.substr(next))};
    }
    return last;
}

/// Takes the innermost folder that gives a role out of the list.
std::optional<TestRole> take_role_folder(Strings& folders) {
    for (std::size_t i = folders.size(); i-- > 0;) {
        if (const auto role = role_of_folder(folders[i])) {
            folders.erase(folders.begin() + static_cast<std::ptrdiff_t>(i));
            return role;
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<TestRole> role_of_folder(std::string_view name) {
    const std::string lower = ascii_lower(name);
    if (is_one_of(lower, {"inputs", "outputs", "answers"})) return role_of_word(lower.substr(0, lower.size() - 1));
    return role_of_word(lower);
}

std::optional<TestFileName> read_test_file_name(std::string_view path) {
    Strings folders = split(path, '/');
    const std::string file = std::move(folders.back());
    folders.pop_back();
    if (is_never_a_test(file)) return std::nullopt;
    const auto by_folder = take_role_folder(folders);

    std::string_view stem = is_one_of(extension_of(file), {"txt", "dat"}) ? without_test_extension(file) : file;
    const auto by_extension = role_of_extension(extension_of(stem));
    if (by_extension)
        stem = without_test_extension(stem);
    else if (!by_folder && stem == file && !extension_of(file).empty())
        return std::nullopt;
    const auto word = find_marking_word(stem);

    TestFileName result;
    if (by_folder == TestRole::answer || by_extension) {
        result.role = by_folder == TestRole::answer ? TestRole::answer : *by_extension;
    } else if (by_folder) {
        result.role = *by_folder;
    } else if (word) {
        result.role = word->role;
        result.certain = word->rest.empty() ? word->role == TestRole::input : std::ranges::any_of(word->rest, is_digit);
    } else {
        result.certain = is_number(file);
    }

    // Makefile.in is a test only if it has an answer.
    if (is_named_like_a_note(file)) result.certain = false;
    const std::string folder = join(folders, "/"), prefix = folder.empty() ? "" : folder + "/";
    result.key = ascii_lower(prefix + (word ? word->rest : std::string(stem)));
    if (!word || by_extension || word->role != result.role)
        result.name = prefix + std::string(stem);
    else if (!word->rest.empty())
        result.name = prefix + word->rest;
    else
        result.name = folder.empty() ? std::string(stem) : folder;
    return result;
}

bool is_named_like_a_source(std::string_view file) {
    return is_one_of(extension_of(file), {"c", "cc", "cpp", "cxx", "c++", "py", "py3", "js", "cjs", "mjs", "java", "kt",
                                          "rs", "go", "cs", "pas", "pp", "dpr"});
}

bool is_sample_name(std::string_view test_name) {
    const Strings parts = split(ascii_lower(test_name), '/');
    return std::ranges::any_of(parts, [](const std::string& part) {
        return part.starts_with("sample") || part.starts_with("example") || contains(part, ".dummy.");
    });
}

std::string understood_test_names() {
    return "the names understood are 1.in with 1.ans, 1.out or 1.sol; 01 with 01.a; input1.txt with output1.txt; "
           "in1 with out1; input/X with output/X; in/X with out/X; I.1 with O.1; and name.in.1 with name.out.1";
}

}  // namespace gavel
