// Finds who handed in what, in the layouts of course sites.
#include <fmt/core.h>
#include <algorithm>

#include <set>
#include "base/display.hpp"
#include "base/files.hpp"
#include "course/course.hpp"

namespace gavel {
namespace {

constexpr int most_nested_archives = 3;
constexpr std::uint64_t most_unpacked_for_a_student = 512 * mib;

/// Whose an entry at the top is.
struct Owner {
    std::string name;
    std::string id{};
    bool is_late = false;
    /// What is left of the entry's name. Empty for a folder.
    std::string file{};
    /// Canvas's number of the upload.
    std::optional<std::int64_t> upload{};
};

bool is_all_digits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, is_digit);
}

/// NAME_ID_assignsubmission_KIND_FILE
std::optional<Owner> moodle_owner(const std::string& entry) {
    constexpr std::string_view mark = "_assignsubmission_";
    const std::size_t at = entry.find(mark),
                      before_id = at == std::string::npos || at == 0 ? std::string::npos : entry.rfind('_', at - 1);
    if (before_id == std::string::npos) return std::nullopt;
    const std::size_t after_kind = entry.find('_', at + mark.size());
    return Owner{entry.substr(0, before_id), entry.substr(before_id + 1, at - before_id - 1), false,
                 after_kind == std::string::npos ? "work" + fs::path(entry.substr(at)).extension().native()
                                                 : entry.substr(after_kind + 1)};
}

/// NAME_[LATE_]ID_NUMBER_FILE, or NAME_[LATE_]ID_text.html
std::optional<Owner> canvas_owner(const std::string& entry) {
    const Strings parts = split(entry, '_');
    for (std::size_t id = 1; id + 1 < parts.size(); ++id) {
        const bool is_upload = is_all_digits(parts[id + 1]) && id + 2 < parts.size();
        if (!is_all_digits(parts[id]) || !(is_upload || contains(Strings{"text.html", "link.html"}, parts[id + 1])))
            continue;
        const bool is_late = id > 1 && ascii_lower(parts[id - 1]) == "late";
        return Owner{join({parts.begin(), parts.begin() + id - is_late}, "_"), parts[id], is_late,
                     join({parts.begin() + id + 1 + is_upload, parts.end()}, "_"),
                     to_integer(parts[id + 1]).value_or(0)};
    }
    return std::nullopt;
}

/// "sum (2).py" is version 2 of "sum.py". Canvas writes it as "sum-2.py".
std::pair<std::string, std::int64_t> split_version(const fs::path& file, bool is_from_canvas) {
    std::string stem = file.stem();
    std::int64_t version = 0;
    // After many uploads of one name, Canvas adds a UUID.
    const std::string uuid = is_from_canvas ? last_match("-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$", stem) : "";
    if (uuid.size() < stem.size()) stem.resize(stem.size() - uuid.size());
    for (;;) {
        const std::string mark = last_match(
            is_from_canvas ? "( ?[(][0-9]{1,3}[)]|-[0-9]{1,3})$" : "( ?[(][0-9]{1,3}[)]| (- )?[Cc]opy)$", stem);
        const std::size_t start = mark.empty() ? 0 : stem.rfind(mark);
        if (start == 0) return {stem + file.extension().native(), version};
        version += to_integer(last_match("[0-9]+", mark)).value_or(1);
        stem.erase(start);
    }
}

/// What tools leave in a project, which has sources that are not the student's.
bool is_tools_folder(const fs::path& folder) {
    const std::string name = folder.filename();
    return contains(split_words("node_modules site-packages CMakeFiles obj target"), name) ||
           name.starts_with("cmake-build-") || is_file(folder / "pyvenv.cfg") || is_folder(folder / "conda-meta");
}

/// Collects one student's files.
class WorkReader {
public:
    WorkReader(Student& student, Archives& archives, std::uint64_t& room, Diagnostics& warnings)
        : student_(student), archives_(archives), room_(room), warnings_(warnings) {}

    void add(const fs::path& entry, const Owner& owner) {
        student_.is_late |= owner.is_late;
        if (is_folder(entry))
            add_folder(entry, "", {0});
        else
            add_file(entry, owner.file, {owner.upload.value_or(0)}, owner.upload.has_value());
    }

    void finish() {
        for (int depth = 0; depth <= most_nested_archives; ++depth) {
            for (auto& [name, file] : std::exchange(latest_, {})) {
                if (!is_archive(file.path))
                    student_.handed.push_back(std::move(file));
                else if (depth < most_nested_archives)
                    open(file);
                else
                    student_.notes.push_back(
                        fmt::format("{} was not opened, since it lies inside {} other zip files.", name, depth));
            }
        }
    }

private:
    void add_folder(const fs::path& folder, const fs::path& place, const std::vector<std::int64_t>& recency) {
        for (const fs::path& entry : list_folder(folder)) {
            if (!is_folder(entry))
                add_file(entry, place / entry.filename(), recency, false);
            else if (!fs::is_symlink(entry) && !is_tools_folder(entry))
                add_folder(entry, place / entry.filename(), recency);
        }
    }

    void add_file(const fs::path& path, const fs::path& place, std::vector<std::int64_t> recency, bool is_from_canvas) {
        // A link may lead to the answers, or to another student's work.
        if (fs::is_symlink(path) || !is_file(path) || is_litter(place.filename().native()) ||
            place.stem() == "tempCodeRunnerFile")
            return;
        const auto [name, version] = split_version(place.filename(), is_from_canvas);
        // Files that were copied together differ by moments, which say nothing.
        const auto minute = std::chrono::floor<std::chrono::minutes>(fs::last_write_time(path).time_since_epoch());
        append(recency, {minute.count(), version});
        HandedFile& kept = latest_[place.parent_path() / name];
        if (!kept.path.empty()) note_versions(name);
        if (recency >= kept.recency) kept = {place.parent_path() / name, path, recency};
    }

    void note_versions(const std::string& name) {
        const std::string note = "Of several versions of " + name + ", the latest counts.";
        if (!contains(student_.notes, note)) student_.notes.push_back(note);
    }

    void open(const HandedFile& archive) {
        const std::uint64_t allowed = std::min(room_, own_room_);
        std::uint64_t left = allowed;
        try {
            add_folder(archives_.unpack_work(archive.path, left), fs::path(archive.name).replace_extension(),
                       archive.recency);
        } catch (const Error& error) {
            if (error.blame() == Blame::machine || allowed < own_room_) student_.judge_error = error.what();
            student_.notes.push_back(
                fmt::format("{} could not be opened: {}.", archive.name, error.faults().front().message));
            warnings_.push_back(
                warning(error.faults().front().message, "ask " + student_.name + " for it again", archive.path));
        }
        room_ -= allowed - left;
        own_room_ -= allowed - left;
    }

    Student& student_;
    Archives& archives_;
    /// What all the students' zip files, and this one's, may yet unpack to.
    std::uint64_t& room_;
    std::uint64_t own_room_ = most_unpacked_for_a_student;
    Diagnostics& warnings_;
    std::map<std::string, HandedFile> latest_;
};

/// Whether a folder that lies alone at the top holds students, and is not one itself.
bool wraps_students(const fs::path& folder) {
    const std::vector<fs::path> entries = list_folder(folder);
    const auto is_of_a_project = [](const fs::path& entry) {
        return contains({"main", "makefile", "src"}, ascii_lower(entry.stem().native()));
    };
    if (!is_folder(folder) || entries.empty() || moodle_owner(folder.filename()) ||
        std::ranges::any_of(entries, is_of_a_project))
        return false;
    return entries.size() > 1 || is_folder(entries[0]) || moodle_owner(entries[0].filename()) ||
           canvas_owner(entries[0].filename());
}

/// Canvas numbers every file differently, which tells its names from such as hw_2026_01_NAME.py.
bool is_from_canvas(const std::vector<fs::path>& entries, Diagnostics& warnings) {
    std::set<std::pair<std::string, std::string>> owners;
    std::set<std::int64_t> uploads;
    std::size_t files = 0;
    for (const fs::path& entry : entries) {
        const std::optional<Owner> owner = is_file(entry) ? canvas_owner(entry.filename()) : std::nullopt;
        if (!owner) continue;
        owners.emplace(owner->name, owner->id);
        uploads.insert(owner->upload.value_or(0));
        ++files;
    }
    if (2 * files < entries.size()) return false;
    if (owners.size() != 1 || files == 1) return true;
    if (uploads.size() == 1) return false;
    warnings.push_back(warning(
        fmt::format("the names of {} files were read as Canvas's, for one student: {}", files, owners.begin()->first),
        "if they are of different students, start each name with its student's"));
    return true;
}

std::vector<fs::path> entries_at_top(const fs::path& folder, const std::vector<fs::path>& passed_over) {
    std::vector<fs::path> entries = list_folder(folder);
    std::erase_if(entries, [&](const fs::path& entry) {
        const std::string name = ascii_lower(entry.filename().native());
        const bool is_a_list =
            is_file(entry) && !moodle_owner(name) && !canvas_owner(name) &&
            (name.starts_with("readme") || name == "index.html" || name.ends_with(".csv") || name.ends_with(".xlsx"));
        return is_a_list || std::ranges::count(passed_over, full_path(entry)) > 0;
    });
    return entries.size() == 1 && !fs::is_symlink(entries[0]) && wraps_students(entries[0])
               ? entries_at_top(entries[0], passed_over)
               : entries;
}

}  // namespace

std::vector<Student> find_students(const fs::path& work, const std::vector<fs::path>& passed_over, Archives& archives,
                                   Diagnostics& warnings) {
    if (!is_archive(work) && !is_folder(work))
        throw RequestError("this is not a class", "name a folder or a .zip file", work);
    std::uint64_t class_room = max_unpacked_bytes, room = max_unpacked_bytes;
    const std::vector<fs::path> entries =
        entries_at_top(is_archive(work) ? archives.unpack_work(work, class_room) : work, passed_over);
    const bool has_canvas_names = is_from_canvas(entries, warnings);
    std::map<std::pair<std::string, std::string>, std::vector<std::pair<fs::path, Owner>>> by_student;
    for (const fs::path& entry : entries) {
        const std::string name = entry.filename();
        std::optional<Owner> owner = moodle_owner(name);
        if (!owner && has_canvas_names) owner = canvas_owner(name);
        if (!owner)
            owner = {is_folder(entry) ? name : fs::path(split_version(name, false).first).stem().native(), "", false,
                     name};
        by_student[{owner->name, owner->id}].emplace_back(entry, *owner);
    }
    std::vector<Student> students;
    students.reserve(by_student.size());
    for (const auto& [who, own_entries] : by_student) {
        WorkReader reader(students.emplace_back(Student{who.first, who.second}), archives, room, warnings);
        for (const auto& [entry, owner] : own_entries) reader.add(entry, owner);
        reader.finish();
    }
    if (students.empty())
        throw RequestError("there is no student's work here",
                           "name the file that the course site gave, or a folder with a folder for each student", work);
    return students;
}

}  // namespace gavel
