// Puts fmt's out-of-line functions into the program. Its shared library would load the shared C++ library as well.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace gavel {

[[gnu::used]] std::string (*const keep_formatting)(fmt::string_view, fmt::format_args) = fmt::vformat;

}  // namespace gavel
