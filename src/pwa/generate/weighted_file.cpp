#include "pwa/generate/weighted_file.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "core/error.hpp"

namespace ampforge::pwa {

GenerationSummary unweight_file(const std::string& path, std::size_t particles, const Generation& generation,
                                const EventUser& use) {
  const Line reader{"--from-weighted", "ROOTDataReader", {path}};
  double ceiling = 0;
  double total = 0;
  read_sample(reader, particles, [&](const Events& events) {
    for (const double weight : events.weights()) {
      ++total;
      if (weight < 0 || !std::isfinite(weight))
        throw InputError("{}: event {} has the weight {}, and cannot be unweighted", path, total, weight);
      ceiling = std::max(ceiling, weight);
    }
  });
  if (ceiling == 0) throw InputError("{}: no event has a weight above 0", path);

  std::mt19937_64 random(generation.seed);
  GenerationSummary summary;
  std::uint64_t left = generation.events;
  read_sample(reader, particles, [&](const Events& events) {
    std::vector<std::size_t> kept;
    for (std::size_t i = 0; i < events.size() && kept.size() < left; ++i, ++summary.trials) {
      if (std::generate_canonical<double, 53>(random) * ceiling < events.weights()[i]) kept.push_back(i);
    }
    left -= kept.size();
    Events picked = events.pick(kept);
    std::ranges::fill(picked.columns.back(), 1);
    if (!kept.empty()) use(picked);
    generation.progress(static_cast<double>(summary.trials) / total);
  });
  return summary;
}

}  // namespace ampforge::pwa
