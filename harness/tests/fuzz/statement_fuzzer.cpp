// The bytes are a statement, then optionally a NUL and a sample.
#include <cstdint>
#include <cstdlib>

#include "infer/infer.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

void exercise(std::string_view bytes) {
    const std::size_t end = bytes.find('\0');
    const std::string sample =
        end == std::string_view::npos ? "3 2\n5 1 4\nab\n1 2\n2 3\n" : std::string(bytes.substr(end + 1)) + '\n';
    InferredSpec inferred;
    try {
        inferred = infer_spec({{{"sample", sample}}, std::string(bytes.substr(0, end))});
    } catch (const Error&) {
        return;
    }
    inferred.narrower.push_back(inferred.text);
    for (const std::string& text : inferred.narrower) {
        if (!read_input(parse_spec(text), sample)) std::abort();
    }
}

}  // namespace

}  // namespace gavel

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    gavel::exercise({reinterpret_cast<const char*>(data), size});
    return 0;
}
