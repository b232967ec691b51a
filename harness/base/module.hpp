#pragma once

#include <string>
#include <string_view>

namespace gavel {

/// A shared object that the build put into the program. It and the libraries that it links with are loaded only by the
/// commands that use them, since loading them all would double the time that gavel takes to start. Never unloaded.
class Module {
public:
    /// `library` names what to install if it cannot be loaded.
    Module(std::string_view resource_name, std::string_view library);

    /// A function of the module, or of a library that it links with.
    template <class Function>
    Function* find(const char* name) const {
        return reinterpret_cast<Function*>(address_of(name));
    }

private:
    void* address_of(const char* name) const;

    void* handle_ = nullptr;
    std::string remedy_;
};

/// The function from the module, with the type that its header declares. It is looked up once.
#define GAVEL_FROM_MODULE(module, function)                                     \
    ([] {                                                                       \
        static const auto found = (module).find<decltype(function)>(#function); \
        return found;                                                           \
    }())

}  // namespace gavel
