#include "generator/event_summary.hpp"

#include <algorithm>
#include <cstring>

// A piece is doubles: the number of sums, the sums, and the events that are kept.
namespace ampforge::generator {

std::string EventSummary::encode(std::span<const io::Event> events,
                                 std::span<const sampling::Candidate> accepted, std::size_t keep) {
  std::vector<double> values(2 + events[0].weights.size());
  values[0] = static_cast<double>(values.size() - 1);
  for (const io::Event& event : events) {
    values[1] += event.weight;
    for (std::size_t k = 0; k < event.weights.size(); ++k) values[2 + k] += event.weights[k];
  }
  for (std::size_t i = 0; i < std::min(keep, events.size()); ++i) {
    const io::Event& event = events[i];
    values.insert(values.end(), {accepted[i].level, event.weight, event.scale, 0});
    const std::size_t count = values.size() - 1;
    for (const io::EventParticle& particle : event.particles) {
      if (particle.status == 2) continue;
      ++values[count];
      values.insert(values.end(), {static_cast<double>(particle.pdg), static_cast<double>(particle.status)});
      values.insert(values.end(), particle.momentum.begin(), particle.momentum.end());
    }
  }
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)};
}

void EventSummary::append(std::string_view piece) {
  const auto next = [&] {
    double value = 0;
    std::memcpy(&value, piece.data(), sizeof value);
    piece.remove_prefix(sizeof value);
    return value;
  };
  sums_.resize(static_cast<std::size_t>(next()));
  for (double& sum : sums_) sum += next();
  while (!piece.empty()) {
    io::Event& event = kept_.emplace_back(Kept{next()}).event;
    event.weight = next();
    event.scale = next();
    event.particles.resize(static_cast<std::size_t>(next()));
    for (io::EventParticle& particle : event.particles)
      particle = {.pdg = static_cast<int>(next()),
                  .status = static_cast<int>(next()),
                  .momentum = {next(), next(), next(), next()}};
  }
}

}  // namespace ampforge::generator
