#pragma once

#include "generator/integration.hpp"
#include "generator/resonance_records.hpp"
#include "io/event.hpp"

namespace ampforge::generator {

/// Makes accepted trials again, as events in the laboratory with flavours, helicities, colours and
/// resonances.
class EventMaker {
 public:
  explicit EventMaker(Integrands& integrands) : integrands_(integrands), resonances_(integrands.size()) {}

  /// Each weight is the candidate's times `common_weight`.
  [[nodiscard]] std::vector<io::Event> make(std::span<const sampling::Candidate> accepted,
                                            double common_weight);

 private:
  void prepare(std::size_t index);

  Integrands& integrands_;
  std::vector<std::optional<ResonanceRecords>> resonances_;  ///< Of the integrands that have had events.
};

}  // namespace ampforge::generator
