#include "process/listing.hpp"

#include <fmt/core.h>

#include "process/diagrams.hpp"
#include "process/expansion.hpp"

namespace ampforge::process {

std::vector<ListedSubprocess> list_subprocesses(const model::Model& model,
                                                std::span<const Definition> definitions) {
  Expander expander(model);
  std::vector<ListedSubprocess> listed;
  for (const Definition& definition : definitions) {
    std::map<std::string, std::size_t> mirrors;  // Of those that are listed.
    const std::size_t before = listed.size();
    for (const Expanded& one : expander.expand(definition)) {
      if (const auto mirror = mirrors.find(describe(model, *one.recipe)); mirror != mirrors.end()) {
        listed[mirror->second].mirrored = true;
        continue;
      }
      const double diagrams =
          definition.overall.empty() ? one.diagrams : count_diagrams(expander.search().chain(one.recipe));
      if (diagrams == 0) continue;
      if (Recipe swapped = *one.recipe; swapped.incoming() == 2 && swapped.legs[0] != swapped.legs[1]) {
        std::swap(swapped.legs[0], swapped.legs[1]);
        mirrors.emplace(describe(model, swapped), listed.size());
      }
      listed.push_back({one.recipe, definition.number, diagrams});
    }
    if (listed.size() == before) refuse_without_diagrams(model, definition);
  }
  return listed;
}

std::string diagram_count(double count) {
  return fmt::format("{:.0f} diagram{}", count, count == 1 ? "" : "s");
}

std::string diagram_total(std::span<const ListedSubprocess> subprocesses) {
  double total = 0;
  for (const ListedSubprocess& subprocess : subprocesses) total += subprocess.diagrams;
  return fmt::format("{} subprocess{} with {}", subprocesses.size(), subprocesses.size() == 1 ? "" : "es",
                     diagram_count(total));
}

std::string diagram_table(const model::Model& model, std::span<const ListedSubprocess> subprocesses) {
  const bool numbered = std::ranges::any_of(
      subprocesses, [&](const ListedSubprocess& one) { return one.number != subprocesses[0].number; });
  std::string table = "diagrams  subprocess\n";
  for (const ListedSubprocess& one : subprocesses) {
    table += fmt::format("{:8.0f}  {}{}{}\n", one.diagrams, describe(model, *one.recipe),
                         numbered ? fmt::format(" @{}", one.number) : "",
                         one.mirrored ? "  (and beams swapped)" : "");
  }
  return table + diagram_total(subprocesses) + "\n";
}

}  // namespace ampforge::process
