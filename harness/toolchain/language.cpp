#include "toolchain/language.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/resources.hpp"
#include "toolchain/flags.hpp"

namespace gavel {
namespace {

template <class T>
using Field = std::pair<const char*, T Language::*>;

constexpr Field<std::string> text_fields[] = {
    {"title", &Language::title},       {"fork_server", &Language::fork_server},
    {"package", &Language::package},   {"locate", &Language::locate},
    {"artifact", &Language::artifact}, {"modules", &Language::modules},
    {"profiler", &Language::profiler}, {"precompiled_header", &Language::precompiled_header},
};
constexpr Field<Strings> list_fields[] = {
    {"extensions", &Language::extensions},
    {"needs", &Language::needs},
    {"version", &Language::version},
    {"toolchain_folders", &Language::toolchain_folders},
    {"readable", &Language::readable},

    {"link_flags", &Language::link_flags},
    {"sanitize_flags", &Language::sanitize_flags},
    {"compile", &Language::compile},
    {"profile_flags", &Language::profile_flags},
    {"run", &Language::run},
    {"environment", &Language::environment},
    {"out_of_memory", &Language::out_of_memory},
    {"crash_marks", &Language::crash_marks},
    {"thread_crash_marks", &Language::thread_crash_marks},
    {"error_patterns", &Language::error_patterns},
    {"flag_patterns", &Language::flag_patterns},
    {"define_flag", &Language::define_flag},
    {"run_define_flag", &Language::run_define_flag},
    {"search_variables", &Language::search_variables},
};
constexpr Field<bool> flag_fields[] = {
    {"for_solutions", &Language::for_solutions},
    {"local_headers", &Language::local_headers},
    {"utf8_sources", &Language::utf8_sources},
    {"java_naming", &Language::java_naming},
};

double read_factor(const Value& value) {
    const double factor = value.number_or(1);
    if (factor <= 0 || factor > 1000) value.fail("a factor must be above 0 and at most 1000", "write it as 3 or 1.5");
    return factor;
}

Allowance read_allowance(const Value& value) {
    value.allow_keys({"time_factor", "extra_time", "memory_factor", "extra_memory"});
    const auto given = [&](const char* key) { return value[key].text_or("0") != "0"; };
    return {read_factor(value["time_factor"]),
            given("extra_time") ? value["extra_time"].parsed(parse_duration) : Duration(),
            read_factor(value["memory_factor"]), given("extra_memory") ? value["extra_memory"].parsed(parse_bytes) : 0};
}

/// Flags add to those that the language has, as --flags does. They stand in their place where a compiler might refuse
/// to be told a thing twice.
void read_flags(const Value& entry, Language& language) {
    const Strings words = entry["flags"].words();
    Strings flags = words;
    if (language.local_headers || !language.modules.empty()) {
        add_flags(language.library, words, full_path(entry.fault("").file.path()).parent_path());
        flags = std::exchange(language.library.flags, {});
    }
    const auto is_macro = [](const std::string& flag) { return flag.starts_with("-D") || flag.starts_with("-U"); };
    const bool adds =
        !words.empty() && !entry["compile"] && (language.local_headers || std::ranges::all_of(flags, is_macro));
    if (!adds) language.flags.clear();
    append(language.flags, flags);
}

void read_language(const Value& entry, Language& language) {
    Strings keys{"like", "flags", "compile_time", "startup_time", "heap_overhead", "allowance", "extension_flags"};
    const auto read = [&](const auto& fields, auto convert) {
        for (const auto& [key, field] : fields) {
            keys.emplace_back(key);
            if (const Value& value = entry[key]) language.*field = (value.*convert)();
        }
    };
    read(text_fields, &Value::text);
    read(list_fields, &Value::words);
    read(flag_fields, &Value::flag);
    entry.allow_keys(keys);
    if (entry["flags"]) read_flags(entry, language);
    if (entry["compile_time"]) language.compile_time = entry["compile_time"].parsed(parse_duration);
    if (entry["startup_time"]) language.startup_time = entry["startup_time"].parsed(parse_duration);
    if (entry["heap_overhead"]) language.heap_overhead = entry["heap_overhead"].parsed(parse_bytes);
    for (const auto& [extension, flags] : entry["extension_flags"].members())
        language.extension_flags[extension] = flags.words();
    if (entry["allowance"]) language.allowance = read_allowance(entry["allowance"]);

    for (std::string& extension : language.extensions)
        extension = ascii_lower(extension.substr(extension.starts_with('.')));
    if (language.title.empty()) language.title = language.name;
    if (language.compile.empty()) language.artifact = "src";
    if (language.run.empty())
        entry.fail(fmt::format("the language '{}' has no 'run' command", language.name),
                   "add one, such as run: [ruby, '{dir}/{entry}']");
    if (language.artifact != "src" && language.artifact != "out")
        entry["artifact"].fail("'artifact' is neither src nor out", "name the folder that the program runs from");
}

}  // namespace

Limits Allowance::applied_to(Limits limits) const {
    limits.time = from_seconds(to_seconds(limits.time) * time_factor) + extra_time;
    limits.memory_bytes = static_cast<std::uint64_t>(limits.memory_bytes * memory_factor) + extra_memory;
    return limits;
}

bool Language::has_extension_of(const fs::path& file) const {
    const std::string extension = ascii_lower(file.extension().native());
    // The ICPC format counts .C as C++; elsewhere it is C, saved in capitals.
    if (file.extension() == ".C" && contains(extensions, "cpp")) return true;
    return !extension.empty() && contains(extensions, extension.substr(1));
}

bool Language::is_variant_of(const Language& other) const {
    return name == other.name || (!extensions.empty() && contains(other.extensions, extensions.front()));
}

Languages Languages::built_in() {
    Languages languages;
    languages.merge(parse_json(resource("languages.json"), Location::labelled("the built-in language table")));
    std::ranges::reverse(languages.languages_);
    return languages;
}

void Languages::merge(const Value& table) {
    for (const auto& [name, entry] : table.members()) {
        Language* existing = const_cast<Language*>(find(name));
        const Language* model = entry["like"] ? find(entry["like"].text()) : existing;
        if (entry["like"] && !model)
            entry["like"].fail(fmt::format("there is no language '{}'", entry["like"].text()),
                               "gavel doctor lists them");
        Language language = model ? *model : Language{name};

        language.name = name;
        language.has_custom_compile |= model && entry["compile"];
        read_language(entry, language);
        if (existing)
            *existing = std::move(language);
        else
            languages_.insert(languages_.begin(), std::move(language));
    }
}

void Languages::prefer(const std::string& name) {
    const auto position = languages_.begin() + (&named(name) - languages_.data());
    std::rotate(languages_.begin(), position, position + 1);
    preferred_.insert(preferred_.begin(), name);
}

const Language& Languages::preferred_variant(std::string_view name) const {
    const Language& language = named(name);
    for (const std::string& preferred : preferred_)
        if (named(preferred).is_variant_of(language)) return named(preferred);
    return language;
}

const Language* Languages::find(std::string_view name) const {
    for (const Language& language : languages_)
        if (language.name == name) return &language;
    return nullptr;
}

const Language& Languages::named(std::string_view name) const {
    if (const Language* language = find(name)) return *language;
    Strings names;
    for (const Language& language : languages_) names.push_back(language.name);
    throw RequestError(fmt::format("there is no language '{}'", name),
                       fmt::format("did you mean '{}'? gavel doctor lists them", nearest_word(name, names)));
}

const Language* Languages::for_file(const fs::path& file) const {
    for (const Language& language : languages_)
        if (language.has_extension_of(file)) return &language;
    return nullptr;
}

Diagnostic Languages::unknown_language(const fs::path& file) const {
    Strings known;
    for (const Language& language : languages_)
        for (const std::string& extension : language.extensions)
            if (language.for_solutions && !contains(known, "." + extension)) known.push_back("." + extension);
    return {"this is in no known language", "the known extensions are " + join(known, " "), file};
}

Diagnostic Languages::not_judged(const fs::path& file) const {
    const Diagnostic unknown = unknown_language(file);
    return warning(unknown.message + ", so it is not judged", unknown.help, unknown.file);
}

}  // namespace gavel
