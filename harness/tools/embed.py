#!/usr/bin/env python3
"""Writes a C++ file that builds other files into the program. Usage: embed.py OUTPUT FILE..."""

import hashlib
import json
import sys
from pathlib import Path


def main() -> None:
    output, *files = map(Path, sys.argv[1:])
    lines = ["#include <array>", '#include "base/resources.hpp"']
    entries = []
    for number, file in enumerate(files):
        content = file.read_bytes()
        name = f"gavel_resource_{number}"
        directives = f".pushsection .rodata\n{name}:\n.incbin {json.dumps(str(file.resolve()))}\n.popsection"
        # The digest makes this file change with the content, which compiler caches cannot see.
        lines.append(f'asm({json.dumps(directives + chr(10) + "/* " + hashlib.sha256(content).hexdigest() + " */")});')
        lines.append(f'extern "C" __attribute__((visibility("hidden"))) const char {name}[];')
        entries.append(f"{{{json.dumps(file.name)}, {{{name}, {len(content)}}}}}")
    lines.append("std::span<const gavel::Resource> gavel::all_resources() {")
    lines.append(f"    static const std::array<Resource, {len(entries)}> all{{{{{', '.join(entries)}}}}};")
    lines.append("    return all;\n}\n")
    output.write_text("\n".join(lines))


if __name__ == "__main__":
    main()
