// A module that only links with a library. The linker records the library's name, so no source has to know it.
const char gavel_empty_module = 0;
