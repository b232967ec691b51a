#pragma once

#include <memory>
#include <string>

namespace gavel {

/// A set of names that lives in a temporary file, so that its memory does not grow with it.
class NameSet {
public:
    NameSet();
    ~NameSet();

    /// Whether it is new.
    bool insert(const std::string& name);

private:
    struct Table;
    std::unique_ptr<Table> table_;
};

}  // namespace gavel
