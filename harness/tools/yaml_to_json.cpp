// Run by the build, since gavel reads its language table at every start, and reads JSON much faster than YAML.
// Usage: yaml-to-json INPUT OUTPUT

#include "base/files.hpp"
#include "base/value.hpp"
#include "tools/tool_main.hpp"

int main(int argc, char** argv) {
    using namespace gavel;
    return tool_main(argc == 3, [&] { write_file_atomically(argv[2], to_json(load_yaml(argv[1]))); });
}
