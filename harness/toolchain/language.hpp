#pragma once

#include "base/value.hpp"
#include "model/job.hpp"

namespace gavel {

/// How a judge's rules widen the limits for a language.
struct Allowance {
    double time_factor = 1;
    Duration extra_time{};
    double memory_factor = 1;
    std::uint64_t extra_memory = 0;

    Limits applied_to(Limits limits) const;
};

/// One entry of the language table. docs/languages.md explains the fields.
struct Language {
    std::string name;
    std::string title{};
    Strings extensions{};
    bool for_solutions = true;
    std::string package{};

    Strings needs{};
    Strings version{"--version"};
    std::string locate{};
    Strings toolchain_folders{};
    Strings readable{};

    Strings flags{};
    Strings link_flags{};
    std::map<std::string, Strings> extension_flags{};
    Strings flag_patterns{};
    Strings define_flag{};
    Strings run_define_flag{};
    Strings search_variables{};
    std::string modules{};
    Strings sanitize_flags{};
    Strings compile{};
    Duration compile_time = std::chrono::seconds(30);
    std::string artifact = "out";
    bool local_headers = false;
    bool utf8_sources = false;
    bool java_naming = false;
    std::string precompiled_header{};

    Strings run{};
    Strings environment{};
    std::string fork_server{};
    std::string profiler{};
    Strings profile_flags{};
    std::uint64_t heap_overhead = 0;
    Strings out_of_memory{};
    Strings crash_marks{};
    Strings thread_crash_marks{};
    Strings error_patterns{};
    Duration startup_time = std::chrono::milliseconds(1);
    Allowance allowance{};

    /// Whether a user's file changed how it compiles.
    bool has_custom_compile = false;
    /// Holds the folders and headers that its flags named, which are no longer among `flags`.
    ProgramSource library{};

    bool has_extension_of(const fs::path& file) const;
    /// Whether it is another way to build or run the same sources, as PyPy is for Python.
    bool is_variant_of(const Language& other) const;
};

class Languages {
public:
    static Languages built_in();

    /// Adds the table's languages, or changes just the given keys of those that exist.
    void merge(const Value& table);
    /// Makes a language the default for its extensions.
    void prefer(const std::string& name);

    const std::vector<Language>& all() const { return languages_; }
    const Language* find(std::string_view name) const;
    const Language& named(std::string_view name) const;
    /// The variant of that language that was preferred, or else the language itself.
    const Language& preferred_variant(std::string_view name) const;
    const Language* for_file(const fs::path& file) const;
    /// An error and a warning for a file in no language. Their help lists the known extensions.
    Diagnostic unknown_language(const fs::path& file) const;
    Diagnostic not_judged(const fs::path& file) const;

private:
    std::vector<Language> languages_;
    Strings preferred_;
};

}  // namespace gavel
