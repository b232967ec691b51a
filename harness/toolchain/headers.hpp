#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/blob.hpp"
#include "base/error.hpp"
#include "model/program.hpp"

namespace gavel {

/// The full paths of every submission in a run. None may include another, or a header in another's folder.
using SubmissionPaths = std::set<std::filesystem::path>;

/// A program past a limit on its size or its number of files. Unlike other errors, this is the program's own fault.
struct SourceTooLarge : Error {
    using Error::Error;
};

/// Content by full path.
using FileContents = std::map<std::filesystem::path, std::string>;

/// Whether the file is named like a C or C++ header.
bool is_header(const std::filesystem::path& file);

/// Reads a source file as the program's build will see it.
std::string read_source(const std::filesystem::path& file, const ProgramSource& source);

/// Adds the local headers that the files include, at any remove. One that is forbidden is left out, so the
/// compiler reports it as missing.
void add_local_headers(FileContents& files, const ProgramSource& source, const SubmissionPaths& submissions);

/// Whether the first thing that the preprocessor sees is `#include <header>`, comments and system headers aside.
bool starts_by_including(std::string_view text, std::string_view header);

}  // namespace gavel
