#include "generator/weight_record.hpp"

#include <cmath>

#include "core/error.hpp"

// After any bias come x and the scale of each beam, and then for each step an emission and a rung.
namespace ampforge::generator {
namespace {

enum StepField : std::uint8_t {
  step_emission,
  step_side,
  step_slot,
  step_x,
  step_from,
  step_to,
  step_fields
};

constexpr int beam_fields = 4;

}  // namespace

int WeightRecord::end() const {
  return first + (is_biased ? 1 : 0) + (varies ? beam_fields + steps * step_fields : 0);
}

void WeightRecord::trace(const std::function<void(int, const graph::Real&)>& write, const graph::Real& bias,
                         const std::array<graph::Real, 2>& x,
                         const std::array<graph::Real, 2>& density_scales,
                         const std::optional<ClusterScales>& clustering, bool evolves,
                         const std::function<graph::Real(const graph::Real&)>& slot_of) const {
  int column = first;
  if (is_biased) write(column++, bias);
  if (!varies) return;
  for (const graph::Real& value : {x[0], density_scales[0], x[1], density_scales[1]}) write(column++, value);
  if (steps == 0 || !clustering) return;
  std::vector<graph::Real> emissions = clustering->emission_scales();
  const auto rungs = evolves ? clustering->rungs(x) : std::vector<ClusterScales::Rung>{};
  AMPFORGE_EXPECT(std::ssize(emissions) <= steps && std::ssize(rungs) <= steps);
  emissions.resize(steps);
  for (int step = 0; step < steps; ++step, column += step_fields) {
    write(column + step_emission, emissions[step]);
    if (step >= std::ssize(rungs)) {
      write(column + step_side, -1);
      continue;
    }
    const ClusterScales::Rung& rung = rungs[step];
    write(column + step_side,
          select(rung.counts, select(rung.second_beam, graph::Real{1}, graph::Real{0}), -1));
    write(column + step_slot, slot_of(rung.line));
    write(column + step_x, rung.x);
    write(column + step_from, rung.from);
    write(column + step_to, rung.to);
  }
}

void WeightRecord::read(backend::Batch& trials, std::size_t row, std::array<int, 2> partons,
                        std::span<const int> flavours, WeightFactors& factors) const {
  int column = first + (is_biased ? 1 : 0);
  const auto value = [&](int field) { return trials.column(column + field)[row]; };
  for (std::size_t side = 0; side < 2; ++side, column += beam_fields / 2) {
    factors.densities.at(side).clear();
    if (partons.at(side) != 0) factors.densities.at(side).push_back({partons.at(side), value(0), value(1)});
  }
  factors.emissions.clear();
  for (int step = 0; step < steps; ++step, column += step_fields) {
    if (value(step_emission) > 0) factors.emissions.push_back(std::sqrt(value(step_emission)));
    if (value(step_side) < 0) continue;
    std::vector<WeightFactors::Density>& ladder =
        factors.densities.at(static_cast<std::size_t>(value(step_side)));
    const int pdg = flavours[static_cast<std::size_t>(value(step_slot))];
    ladder.push_back({pdg, value(step_x), std::sqrt(value(step_from)), true});
    ladder.push_back({pdg, value(step_x), std::sqrt(value(step_to))});
  }
}

}  // namespace ampforge::generator
