#include "base/digest.hpp"

// Hashing through EVP loads OpenSSL's configuration and providers, which costs more than a whole short run.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <sys/random.h>

#include <array>
#include <span>

#include "base/error.hpp"
#include "base/text.hpp"

namespace gavel {
namespace {

std::string hexadecimal(std::span<const unsigned char> bytes) {
    std::string text;
    for (const unsigned char byte : bytes) {
        text += "0123456789abcdef"[byte >> 4];
        text += "0123456789abcdef"[byte & 15];
    }
    return text;
}

std::array<unsigned char, SHA256_DIGEST_LENGTH> raw_sha256(Reader& reader) {
    SHA256_CTX context;
    SHA256_Init(&context);
    char buffer[1 << 16];
    while (const std::size_t count = reader.read(buffer, sizeof buffer)) SHA256_Update(&context, buffer, count);
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256_Final(digest.data(), &context);
    return digest;
}

}  // namespace

std::string sha256(Reader& reader) {
    return hexadecimal(raw_sha256(reader));
}

std::string sha256_base64(std::string_view bytes) {
    MemoryReader reader(bytes);
    const auto digest = raw_sha256(reader);
    return to_base64({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

std::string to_base64(std::string_view bytes) {
    std::vector<unsigned char> text(bytes.size() / 3 * 4 + 5);
    const int size = EVP_EncodeBlock(text.data(), reinterpret_cast<const unsigned char*>(bytes.data()),
                                     static_cast<int>(bytes.size()));
    return {text.begin(), text.begin() + size};
}

std::optional<std::string> from_base64(std::string_view text) {
    std::string plain = join(split_words(text), "");
    plain.erase(plain.find_last_not_of('=') + 1);
    // The library decodes whole groups of four, and pads with zeros.
    const std::size_t size = plain.size() * 3 / 4;
    if (plain.size() % 4 == 1 || contains(plain, "=")) return std::nullopt;
    plain.append((4 - plain.size() % 4) % 4, 'A');
    std::vector<unsigned char> bytes(plain.size());
    if (EVP_DecodeBlock(bytes.data(), reinterpret_cast<const unsigned char*>(plain.data()),
                        static_cast<int>(plain.size())) < static_cast<int>(size))
        return std::nullopt;
    return std::string(bytes.begin(), bytes.begin() + size);
}

std::string sha256(std::string_view bytes) {
    MemoryReader reader(bytes);
    return sha256(reader);
}

std::uint64_t sha256_prefix(std::string_view bytes) {
    return std::stoull(sha256(bytes).substr(0, 16), nullptr, 16);
}

std::uint32_t sha512_suffix(std::string_view bytes) {
    SHA512_CTX context;
    SHA512_Init(&context);
    SHA512_Update(&context, bytes.data(), bytes.size());
    std::array<unsigned char, SHA512_DIGEST_LENGTH> digest{};
    SHA512_Final(digest.data(), &context);
    return std::stoul(hexadecimal(std::span(digest).last(4)), nullptr, 16);
}

std::string random_name() {
    unsigned char bytes[12];
    if (::getrandom(bytes, sizeof bytes, 0) != sizeof bytes) throw_system_error("get random bytes");
    return hexadecimal(bytes);
}

}  // namespace gavel
