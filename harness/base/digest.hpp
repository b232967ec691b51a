#pragma once

#include <optional>
#include "base/fd.hpp"

namespace gavel {

/// SHA-256 in lower-case hexadecimal.
std::string sha256(std::string_view bytes);
std::string sha256(Reader& reader);

std::string sha256_base64(std::string_view bytes);

std::string to_base64(std::string_view bytes);
/// White space is passed over. Nothing if it is not Base64.
std::optional<std::string> from_base64(std::string_view text);

/// The first 64 bits of the SHA-256.
std::uint64_t sha256_prefix(std::string_view bytes);

/// The last 32 bits of the SHA-512.
std::uint32_t sha512_suffix(std::string_view bytes);

/// Hashes a sequence of fields so that no two sequences run together.
class KeyBuilder {
public:
    KeyBuilder& add(std::string_view field) {
        fields_.append(std::to_string(field.size())).append(":").append(field);
        return *this;
    }
    template <class Strings>
    KeyBuilder& add_all(const Strings& fields) {
        add(std::to_string(fields.size()));
        for (const auto& field : fields) add(field);
        return *this;
    }
    std::string key() const { return sha256(fields_); }

private:
    std::string fields_;
};

/// 24 hexadecimal digits that nobody can predict.
std::string random_name();

}  // namespace gavel
