#include "base/module.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "base/error.hpp"
#include "base/fd.hpp"
#include "base/resources.hpp"

namespace gavel {

Module::Module(std::string_view resource_name, std::string_view library)
    : remedy_(fmt::format("install {}, or build gavel again", library)) {
    MemoryReader bytes(resource(resource_name));
    Fd file = sealed_memory_file(bytes);
    handle_ = ::dlopen(descriptor_path(file.get()).c_str(), RTLD_NOW);
    if (!handle_) throw Error(fmt::format("cannot load {}: {}", library, ::dlerror()), remedy_);
    // The loader knows a module by its path, so no other module may get this descriptor's number.
    file.release();
}

void* Module::address_of(const char* name) const {
    void* address = ::dlsym(handle_, name);
    if (!address) throw Error(fmt::format("a library lacks {}", name), remedy_);
    return address;
}

}  // namespace gavel
