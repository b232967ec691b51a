#include "base/resources.hpp"

#include "base/error.hpp"

namespace gavel {

std::string_view resource(std::string_view name) {
    for (const Resource& candidate : all_resources())
        if (candidate.name == name) return candidate.content;
    throw ProblemError("this build of gavel lacks " + std::string(name), "build gavel again");
}

}  // namespace gavel
