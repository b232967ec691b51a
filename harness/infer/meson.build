infer_sources = files('draft.cpp', 'format.cpp', 'format_search.cpp', 'formulas.cpp', 'graph_rules.cpp', 'infer.cpp',
                      'inference.cpp', 'markup.cpp', 'naming.cpp', 'phrase.cpp', 'prose_rules.cpp', 'reading_code.cpp',
                      'relation_rules.cpp', 'sample_rules.cpp', 'samples.cpp', 'sentences.cpp', 'statement.cpp',
                      'term.cpp', 'word_rules.cpp', )
