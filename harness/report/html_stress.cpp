#include "report/html_data.hpp"

namespace gavel {

Value page_stress(const StressResult& stress) {
    Value solutions = Value::list(), failures = Value::list();
    for (const std::string& path : stress.solutions) solutions.push(page_text(path));
    for (const StressFailure& failure : stress.failures) {
        const auto& evidence = failure.result.evidence;
        failures.push(
            Value::map({{"path", page_text(failure.path)},
                        {"verdict", verdict_name(failure.result.verdict)},
                        {"message", page_text(failure.result.message)},
                        {"input", page_excerpt(evidence ? evidence->input : Excerpt{page_text(failure.input)})},
                        {"evidence", evidence ? page_evidence(*evidence) : Value()},
                        {"bytes", failure.input.size()},
                        {"found_bytes", failure.found_bytes},
                        {"saved", page_text(failure.input_file)},
                        {"rerun", page_text(failure.rerun_command)}}));
    }
    // The seed is text, since JavaScript would round it.
    return Value::map({{"seed", std::to_string(stress.seed)},
                       {"iterations", stress.iterations},
                       {"distinct_inputs", stress.distinct_inputs},
                       {"seconds", stress.seconds},
                       {"exhausted", stress.exhausted},
                       {"is_checked", stress.has_reference || stress.has_referee},
                       {"solutions", solutions},
                       {"failures", failures}});
}

}  // namespace gavel
