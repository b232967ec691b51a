#include "report/sections.hpp"
#include "report/table.hpp"

namespace gavel {
namespace {

Row row_of(const Capability& capability, const std::string& note) {
    if (capability.available) return {{"✓", Tone::good}, {capability.name}, {note}};
    return {{"✗", Tone::bad}, {capability.name}, {capability.remedy, Tone::caution}};
}

}  // namespace

std::string render_machine(const MachineCheck& machine, const std::string& isolation, const Style& style) {
    std::vector<Row> tiers, languages;
    for (const Capability& tier : machine.tiers) {
        tiers.push_back(row_of(tier, tier.name == isolation ? "used by default" : "available"));
        if (!tier.available) tiers.push_back({{}, {}, {tier.problem, Tone::faint}});
    }
    languages.reserve(machine.languages.size());
    for (const Capability& language : machine.languages) languages.push_back(row_of(language, language.version));
    return render_table({{""}, {"isolation"}, {"state"}}, tiers, style) + "\n" +
           render_table({{""}, {"language"}, {"version, or how to get it"}}, languages, style);
}

}  // namespace gavel
