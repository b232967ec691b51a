#include <csv.h>
#include <fmt/core.h>
#include <algorithm>

#include <span>
#include "base/display.hpp"
#include "base/files.hpp"
#include "course/course.hpp"

namespace gavel {
namespace {

struct CsvRow {
    Strings cells{};
    int line = 1;
};

/// Nothing if a quote is left open.
std::optional<std::vector<CsvRow>> parse_csv(const std::string& text, char delimiter) {
    struct State {
        std::vector<CsvRow> rows{1};
        int line = 1;
    } state;
    const auto add_cell = [](void* bytes, std::size_t size, void* data) {
        State& own = *static_cast<State*>(data);
        const std::string cell = size == 0 ? "" : std::string(static_cast<const char*>(bytes), size);
        own.line += static_cast<int>(std::ranges::count(cell, '\n'));
        own.rows.back().cells.push_back(join(split_words(replace_all(cell, "\u00a0", " ")), " "));
    };
    const auto end_row = [](int, void* data) {
        State& own = *static_cast<State*>(data);
        own.rows.push_back({{}, ++own.line});
    };
    csv_parser parser{};
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
    csv_set_delim(&parser, delimiter);
    csv_set_space_func(&parser, [](unsigned char c) { return int{c == ' '}; });
    if (csv_parse(&parser, text.data(), text.size(), add_cell, end_row, &state) != text.size() ||
        csv_fini(&parser, add_cell, end_row, &state) != 0)
        return std::nullopt;
    return state.rows;
}

/// The words of a name, without case, accents or punctuation.
Strings name_words(const std::string& name) {
    std::string folded = folded_name(name);
    // Unicode has no way to take the stroke off these.
    for (const auto& [letter, plain] : {std::pair{"ø", "o"}, {"ł", "l"}, {"đ", "d"}, {"ı", "i"}, {"æ", "ae"}})
        folded = replace_all(folded, letter, plain);
    std::ranges::replace_if(
        folded, [](char c) { return c > 0 && std::isalnum(c) == 0; }, ' ');
    return split_words(folded);
}

struct RosterColumns {
    /// The whole name, or its parts.
    std::vector<std::size_t> name{};
    std::optional<std::size_t> id{};
};

std::optional<RosterColumns> columns_of(const Strings& header) {
    const auto find = [&](const char* headings) -> std::optional<std::size_t> {
        for (const std::string& heading : split_words(headings))
            for (std::size_t i = 0; i < header.size(); ++i)
                if (join(name_words(header[i]), "") == heading) return i;
        return std::nullopt;
    };
    RosterColumns columns{{}, find("id identifier studentid idnumber studentnumber")};
    const auto whole = find("student name fullname studentname"), first = find("firstname givenname"),
               last = find("lastname surname familyname");
    if (whole)
        columns.name = {*whole};
    else if (first && last)
        columns.name = {*first, *last};
    return columns.id || !columns.name.empty() ? std::optional(columns) : std::nullopt;
}

std::vector<RosterEntry> entries_below(const std::vector<CsvRow>& rows, std::size_t header) {
    const RosterColumns columns = *columns_of(rows[header].cells);
    std::vector<RosterEntry> entries;
    for (const CsvRow& row : std::span(rows).subspan(header + 1)) {
        const auto cell = [&](std::size_t column) { return column < row.cells.size() ? row.cells[column] : ""; };
        Strings parts;
        for (const std::size_t column : columns.name) parts.push_back(cell(column));
        // Moodle's grading worksheet says "Participant 4101".
        RosterEntry entry{std::string(trim(join(parts, " "))),
                          columns.id ? replace_all(cell(*columns.id), "Participant ", "") : "", row.line};
        // A column with a gap may have been saved as real numbers.
        if (entry.id.ends_with(".0") && to_number(entry.id)) entry.id.resize(entry.id.size() - 2);
        const auto is_same = [&](const RosterEntry& other) { return other.name == entry.name && other.id == entry.id; };
        // The last is a row of Canvas's grade book.
        if ((entry.name.empty() && entry.id.empty()) || row.cells == rows[header].cells ||
            entry.name == "Points Possible" || std::ranges::any_of(entries, is_same))
            continue;
        entries.push_back(std::move(entry));
    }
    return entries;
}

/// The forms that sites give a name: in any order, and run together as Canvas does, with the family name first.
std::set<std::string> forms_of_name(const std::string& name) {
    Strings words = name_words(name);
    std::set<std::string> forms;
    for (std::size_t turn = 0; turn < words.size(); ++turn) {
        forms.insert(join(words, ""));
        std::ranges::rotate(words, words.begin() + 1);
    }
    return forms;
}

/// A spreadsheet drops the zeros in front of a number.
std::string plain_id(const std::string& id) {
    return ascii_lower(id.substr(std::min(id.find_first_not_of('0'), id.size())));
}

/// Moodle's number for one student may be the school's for another. Canvas runs a name together, and drops letters.
bool are_different_people(const Student& student, const RosterEntry& entry) {
    const Strings own = name_words(student.name), listed = name_words(entry.name);
    return !student.id.empty() && own.size() > 1 && !listed.empty() &&
           std::ranges::find_first_of(own, listed) == own.end();
}

}  // namespace

std::vector<RosterEntry> read_roster(const fs::path& file) {
    const std::string text = blaming_the_request([&] { return read_text_file(file, 4 * mib); });
    const std::string valid = valid_utf8(text);
    if (text != valid || text.find('\0') != std::string::npos)
        throw RequestError(
            "this roster is not text in UTF-8", "save it as \"CSV UTF-8\"", file,
            1 + static_cast<int>(std::count(text.begin(), std::ranges::mismatch(text, valid).in1, '\n')));
    // The delimiter is the one that splits a header into most columns.
    std::optional<std::vector<RosterEntry>> best;
    std::size_t most_columns = 0;
    for (const char delimiter : {',', ';', '\t'}) {
        const std::vector<CsvRow> rows = parse_csv(text, delimiter).value_or(std::vector<CsvRow>());
        const auto header =
            std::ranges::find_if(rows, [](const CsvRow& row) { return columns_of(row.cells).has_value(); });
        if (header == rows.end() || header->cells.size() <= most_columns) continue;
        most_columns = header->cells.size();
        best = entries_below(rows, header - rows.begin());
    }
    if (!best)
        throw RequestError(
            "this roster has no header with a column 'student', 'name' or 'id', or its quotes do not pair up",
            "add such a header, and save it as CSV", file, 1);
    return *best;
}

void add_roster(const std::vector<RosterEntry>& roster, const fs::path& file, std::vector<Student>& students,
                Diagnostics& warnings) {
    std::vector<std::set<std::string>> forms;
    forms.reserve(roster.size());
    for (const RosterEntry& entry : roster) forms.push_back(forms_of_name(entry.name));
    std::vector<bool> is_matched(roster.size()), has_sure_id(roster.size(), true);
    for (Student& student : students) {
        const std::string name = join(name_words(student.name), ""),
                          id = plain_id(student.id.empty() ? student.name : student.id);
        // A name weighs more than an id, since a site and a school may number students differently.
        std::map<int, std::vector<std::size_t>, std::greater<>> by_strength;
        for (std::size_t i = 0; i < roster.size(); ++i) {
            const bool has_id =
                !id.empty() && plain_id(roster[i].id) == id && !are_different_people(student, roster[i]);
            const bool has_name = forms[i].contains(name);
            const bool is_in_order = has_name && name_words(roster[i].name) == name_words(student.name);
            by_strength[4 * has_name + 2 * has_id + is_in_order].push_back(i);
        }
        by_strength.erase(0);
        if (by_strength.empty() || by_strength.begin()->second.size() > 1) {
            warnings.push_back(warning(
                student.label() + (by_strength.empty() ? " is not on the roster" : " fits several rows of the roster"),
                "give the roster the name or the id that the work has", file));
            // One of the namesakes has handed something in.
            for (const std::size_t row :
                 by_strength.empty() ? std::vector<std::size_t>() : by_strength.begin()->second) {
                if (is_matched[row]) continue;
                is_matched[row] = true;
                for (const std::size_t each : by_strength.begin()->second) has_sure_id[each] = false;
                break;
            }
            continue;
        }
        const std::size_t match = by_strength.begin()->second.front();
        is_matched[match] = true;
        if (student.id.empty()) student.id = roster[match].id;
    }
    for (std::size_t i = 0; i < roster.size(); ++i)
        if (!is_matched[i])
            students.push_back({.name = roster[i].name.empty() ? roster[i].id : roster[i].name,
                                .id = has_sure_id[i] ? roster[i].id : "",
                                .notes = {"Nothing was handed in."}});
}

}  // namespace gavel
