// Follows the header that is precompiled. GCC leaves the templates that the header's inline functions use to be
// instantiated at the end of every compilation, unless constant evaluation needs them sooner. So this evaluates the
// string functions that are among them. It declares nothing, so a program cannot tell that it is there.
#if __cpp_lib_constexpr_string >= 201907L && defined __cpp_char8_t
static_assert([]<class... Char>(Char... letter) {
    const auto use = []<class C>(C c) {
        using Text = std::basic_string<C>;
        const C letters[40] = {c, c, c};
        Text empty{std::allocator<C>()}, text(letters, 40), copy(letters, letters + 40);
        const std::basic_string_view<C> view(text.data(), text.length());
        if constexpr (!std::is_same_v<C, char8_t>) {
            Text moved(std::move(copy));
            moved.resize(1), moved.resize(99), moved.append(99, c), moved.append(1, c);
            moved.front() = moved.back() = moved[1];
            moved.clear();
            return moved.empty() && moved.capacity() > moved.size() && view.length() && view.data();
        }
        return true;
    };
    return (use(letter) && ...);
}('a', L'a', u8'a', u'a', U'a'));
static_assert([] {
    const char* letters = "a text that is too long to be stored in place";
    std::string text(letters), small(3, 'a'), copy(text), other, viewed{std::string_view(text)};
    small.append(text).append("a").append(letters, 20).insert(0, text).insert(0, "a").replace(0, 1, letters, 2);
    small += 'a', small += std::string_view(text), small.reserve(999), small.assign(text), small.assign(2, 'a');
    small.swap(copy), other.assign(text), other = text.substr(1, 30), other = std::move(copy);
    text.replace(0, 1, text.data() + 1, 5);
    return std::as_const(text).back() == std::as_const(text)[0] || text.c_str();
}());
#endif
