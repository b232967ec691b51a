#pragma once

#include "library/tags.hpp"

namespace gavel {

/// How a library's test programs are built.
struct LibrarySettings {
    /// The top of its repository, or else the current folder.
    fs::path root;
    /// The verifier's config.toml, or empty.
    fs::path config{};
    Strings cpp_flags{};
    /// They asked for sanitizers.
    bool sanitize = false;
};

LibrarySettings library_settings(const fs::path& near);
/// The same library with another config.toml, or with none.
LibrarySettings with_config(const LibrarySettings& library, const fs::path& config);

/// With the library's flags ahead of its own, and the library's root on its search path.
ProgramSource in_library(ProgramSource source, const LibrarySettings& library, const Languages& languages);
/// For a source that was named by itself. It gets the flags only of a config.toml, and nothing unless it has a tag.
ProgramSource in_its_library(ProgramSource source, const Languages& languages);

struct TestProgram {
    fs::path file;
    ProgramTags tags;
};

/// Those below the path, but not below the folders that are passed over. A source with a faulty tag is left out, with
/// an error.
std::vector<TestProgram> find_test_programs(const fs::path& path, const LibrarySettings& library,
                                            const std::vector<fs::path>& passed_over, const Context& context);

}  // namespace gavel
