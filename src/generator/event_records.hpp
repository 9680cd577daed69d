#pragma once

#include "generator/integration.hpp"
#include "generator/resonance_records.hpp"
#include "generator/variation_weights.hpp"
#include "io/event.hpp"

namespace ampforge::generator {

/// Makes accepted trials again, as events in the laboratory with flavours, helicities, colours,
/// resonances and further weights.
class EventMaker {
 public:
  EventMaker(Integrands& integrands, const VariationWeights& variations)
      : integrands_(integrands), variations_(variations), resonances_(integrands.size()) {}

  /// Compiles, on all threads, what these candidates need.
  void prepare(std::span<const sampling::Candidate> accepted);
  /// Works on the calling thread, and any number may call it. Each weight is the candidate's times
  /// `common_weight`, over any bias.
  void make(std::span<const sampling::Candidate> accepted, double common_weight,
            std::span<io::Event> events) const;

 private:
  void prepare_integrand(std::size_t index);

  Integrands& integrands_;
  const VariationWeights& variations_;
  std::vector<std::optional<ResonanceRecords>> resonances_;  ///< Of the integrands that have had events.
};

/// The most that one of its events can list.
[[nodiscard]] int most_particles(const RunSetup& setup, const Integrand& integrand);

}  // namespace ampforge::generator
