#include "formats/archive.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <sys/stat.h>
#include <zip.h>

#include <algorithm>
#include <climits>
#include <memory>
#include <set>

#include "base/display.hpp"
#include "base/files.hpp"
#include "base/module.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t max_entries = 100'000;
constexpr int max_depth = 32;
constexpr std::uint64_t max_unpacked_bytes = 4 * gib;

const Module& zip_library() {
    static const Module module("zip.so", "libzip");
    return module;
}

#define ZIP(function) GAVEL_FROM_MODULE(zip_library(), function)

using Zip = std::unique_ptr<zip_t, decltype(&zip_discard)>;

struct Entry {
    zip_uint64_t index = 0;
    std::string name;
    std::uint64_t size = 0;
    bool is_folder = false;
    bool is_link = false;
    bool is_executable = false;
};

[[noreturn]] void refuse_damaged(std::string_view reason) {
    throw Error(fmt::format("cannot unpack this archive: {}", reason),
                "it is damaged or is not a plain zip file; download or pack it again");
}

[[noreturn]] void refuse_past_limit(const std::string& what) {
    throw Error("this archive is past the limit of " + what, "unpack it yourself, and name the folder");
}

[[noreturn]] void refuse_escape(std::string_view kind, const std::string& name) {
    throw Error(fmt::format("the {} '{}' leads out of the archive", kind, name), "pack it again without that entry");
}

/// Never yields more than the size that was declared, and so checked against the limit.
class EntryReader final : public Reader {
public:
    EntryReader(zip_t* zip, const Entry& entry)
        : entry_(entry), file_(ZIP(zip_fopen_index)(zip, entry.index, 0), ZIP(zip_fclose)) {
        if (!file_) refuse_damaged(entry.name + ": " + ZIP(zip_strerror)(zip));
    }

    std::size_t read(char* buffer, std::size_t capacity) override {
        const zip_int64_t count = ZIP(zip_fread)(file_.get(), buffer, capacity);
        if (count < 0) refuse_damaged(entry_.name + ": " + ZIP(zip_file_strerror)(file_.get()));
        total_ += count;
        if (total_ > entry_.size || (count == 0 && capacity > 0 && total_ < entry_.size))
            refuse_damaged(entry_.name + " is not of its stated size");
        return count;
    }

private:
    const Entry& entry_;
    std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_;
    std::uint64_t total_ = 0;
};

Zip open_zip(const fs::path& path) {
    if (!is_file(path)) throw Error("there is no such file", "check the path");
    int code = 0;
    Zip zip(ZIP(zip_open)(path.c_str(), ZIP_RDONLY, &code), ZIP(zip_discard));
    if (zip) return zip;
    zip_error_t error;
    ZIP(zip_error_init_with_code)(&error, code);
    const std::string reason = ZIP(zip_error_strerror)(&error);
    ZIP(zip_error_fini)(&error);
    refuse_damaged(reason);
}

std::optional<std::string> from_korean_code_page(std::string bytes) {
    iconv_t converter = iconv_open("UTF-8", "EUC-KR");
    if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
    std::string text(3 * bytes.size(), '\0');
    char *from = bytes.data(), *to = text.data();
    std::size_t unread = bytes.size(), room = text.size();
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    text.resize(text.size() - room);
    return unread == 0 ? std::optional(text) : std::nullopt;
}

/// A zip file does not say which legacy code page it uses. Any consistent reading keeps the files paired.
std::string decoded_name(zip_t* zip, zip_uint64_t index, const std::string& raw) {
    if (valid_utf8(raw) == raw) return raw;
    // iconv lets these bytes through as control characters, though Korean text has none.
    const bool may_be_korean =
        std::none_of(raw.begin(), raw.end(), [](unsigned char c) { return c >= 0x80 && c < 0xa1; });
    if (const auto korean = may_be_korean ? from_korean_code_page(raw) : std::nullopt) return *korean;
    const char* guessed = ZIP(zip_get_name)(zip, index, ZIP_FL_ENC_GUESS);
    return guessed ? guessed : valid_utf8(raw);
}

Entry read_entry(zip_t* zip, zip_uint64_t index) {
    zip_stat_t facts;
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    if (ZIP(zip_stat_index)(zip, index, ZIP_FL_ENC_RAW, &facts) != 0 ||
        ZIP(zip_file_get_external_attributes)(zip, index, 0, &system, &attributes) != 0)
        refuse_damaged(ZIP(zip_strerror)(zip));
    if (facts.encryption_method != ZIP_EM_NONE)
        throw Error("this archive is encrypted", "unpack it with its password, and name the folder");
    const std::string name = replace_all(decoded_name(zip, index, facts.name), "\\", "/");
    if (!is_safe_relative_path(name) || name.find(":/") == 1) refuse_escape("entry", name);
    if (std::count(name.begin(), name.end(), '/') > max_depth)
        refuse_past_limit(fmt::format("{} nested folders", max_depth));
    const mode_t mode = system == ZIP_OPSYS_UNIX || system == ZIP_OPSYS_OS_X ? attributes >> 16 : 0;
    return {.index = index,
            .name = fs::path(name).lexically_normal(),
            .size = facts.size,
            .is_folder = name.ends_with('/') || S_ISDIR(mode),
            .is_link = S_ISLNK(mode),
            .is_executable = (mode & 0111) != 0};
}

std::vector<Entry> checked_entries(zip_t* zip) {
    const auto count = static_cast<std::uint64_t>(ZIP(zip_get_num_entries)(zip, 0));
    if (count > max_entries) refuse_past_limit(fmt::format("{} entries", max_entries));
    std::vector<Entry> entries;
    std::set<std::string> files, folders;
    std::uint64_t room = max_unpacked_bytes;
    for (zip_uint64_t index = 0; index < count; ++index) {
        Entry entry = read_entry(zip, index);
        if (entry.size > room) refuse_past_limit(format_bytes(max_unpacked_bytes) + " unpacked");
        room -= entry.size;
        if (!entry.is_folder && !files.insert(entry.name).second)
            throw Error(fmt::format("this archive holds '{}' twice", entry.name), "pack it again");
        for (std::size_t at = 0; (at = entry.name.find('/', at + 1)) != std::string::npos;)
            folders.insert(entry.name.substr(0, at));
        if (files.size() + folders.size() > max_entries) refuse_past_limit(fmt::format("{} entries", max_entries));
        if (!entry.name.starts_with("__MACOSX/")) entries.push_back(std::move(entry));
    }
    for (const std::string& folder : folders)
        if (files.contains(folder))
            throw Error(fmt::format("'{}' is a folder in this archive, and also a file or link", folder),
                        "pack it again");
    return entries;
}

/// Drops the one folder that holds everything but litter, if there is one.
void look_through_top_folder(std::vector<Entry>& entries) {
    std::string top;
    for (const Entry& entry : entries) {
        const std::string first = entry.name.substr(0, entry.name.find('/'));
        if (is_litter(first)) continue;
        if ((first == entry.name && !entry.is_folder) || (!top.empty() && top != first + "/")) return;
        top = first + "/";
    }
    std::erase_if(entries, [&](const Entry& entry) { return !entry.name.starts_with(top); });
    for (Entry& entry : entries) entry.name.erase(0, top.size());
}

/// Links to folders can make a small archive list as a vast one.
void limit_listing_through_links(const fs::path& root) {
    std::uint64_t count = 0;
    std::error_code ignored;
    for (fs::recursive_directory_iterator at(root, fs::directory_options::follow_directory_symlink), end; at != end;
         ++at) {
        if (++count > max_entries) refuse_past_limit(fmt::format("{} entries", max_entries));
        if (at.depth() > max_depth) refuse_past_limit(fmt::format("{} nested folders", max_depth));
        if (at->is_symlink() && (!at->is_directory(ignored) ||
                                 is_within(fs::canonical(at->path().parent_path()), fs::canonical(at->path()))))
            at.disable_recursion_pending();
    }
}

/// Links come after all files and folders, so that nothing is written through one.
void make_links(zip_t* zip, const std::vector<Entry>& links, const fs::path& root) {
    std::error_code error;
    for (const Entry& link : links) {
        EntryReader reader(zip, link);
        const fs::path target = read_all(reader, PATH_MAX);
        if (!is_safe_relative_path((fs::path(link.name).parent_path() / target).lexically_normal().native()))
            refuse_escape("link", link.name);
        fs::create_symlink(target, root / link.name, error);
        if (error) refuse_damaged(link.name + ": " + error.message());
    }
    const fs::path real_root = fs::canonical(root);
    for (const Entry& link : links) {
        const fs::path path = root / link.name;
        const fs::path target = fs::weakly_canonical(path.parent_path() / fs::read_symlink(path), error);
        if (error) refuse_damaged(link.name + ": " + error.message());
        if (!is_within(target, real_root)) refuse_escape("link", link.name);
    }
    if (!links.empty()) limit_listing_through_links(root);
}

void unpack_into(const fs::path& path, const fs::path& root) {
    const Zip zip = open_zip(path);
    std::vector<Entry> entries = checked_entries(zip.get()), links;
    look_through_top_folder(entries);
    make_folders(root);
    for (const Entry& entry : entries) {
        if (entry.is_folder) {
            make_folders(root / entry.name);
        } else if (entry.is_link) {
            make_folders((root / entry.name).parent_path());
            links.push_back(entry);
        } else {
            EntryReader reader(zip.get(), entry);
            write_private_file(root / entry.name, reader, entry.is_executable ? 0755 : 0644);
        }
    }
    make_links(zip.get(), links, root);
}

}  // namespace

bool is_archive(const fs::path& path) {
    const std::string extension = ascii_lower(path.extension().native());
    return (extension == ".zip" || extension == ".kpp") && !is_folder(path);
}

fs::path unpack_archive(const fs::path& path, Cache& cache) {
    const fs::path stem = path.stem();
    fs::path root = cache.make_work_folder() / (stem == "." || stem == ".." ? "archive" : stem);
    try {
        unpack_into(path, root);
    } catch (const Error& error) {
        Diagnostic fault = ArchiveNames{path, root}.restore(error.faults()).front();
        if (fault.file.empty()) fault.file = path;
        throw Error(std::move(fault));
    }
    cache.note_origin(root, path);
    return root;
}

std::string ArchiveNames::restore(const std::string& text) const {
    // The shown path may be the end of the full one, so the full one goes first.
    return replace_all(replace_all(text, unpacked.native(), archive.native()), shown_path(unpacked), archive.native());
}

Diagnostics ArchiveNames::restore(Diagnostics diagnostics) const {
    for (Diagnostic& each : diagnostics)
        for (std::string* text : {&each.message, &each.help, &each.file}) *text = restore(*text);
    return diagnostics;
}

}  // namespace gavel
