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

struct TestProgram {
    /// With the library's flags, and its root on the search path.
    ProgramSource source;
    ProgramTags tags;
};

/// Those below the path, but not below the folders that are passed over. A source with a faulty tag is left out, with
/// an error.
std::vector<TestProgram> find_test_programs(const fs::path& path, const LibrarySettings& library,
                                            const std::vector<fs::path>& passed_over, const Context& context);

}  // namespace gavel
