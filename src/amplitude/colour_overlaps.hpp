#pragma once

#include <unordered_map>

#include "amplitude/colour_basis.hpp"

namespace ampforge::amplitude {

/// `contract_legs` of one flow with many. If they are plain, it depends only on the order of one flow's legs
/// relative to the other's, and is remembered.
class Overlaps {
 public:
  explicit Overlaps(bool plain) : plain_(plain) {}

  void set_first(const Flow& flow);
  double with(const Flow& second);

 private:
  [[nodiscard]] std::uint64_t key(const Flow& flow) const;

  bool plain_;
  Flow first_;
  std::array<int, process::max_legs> names_{};
  std::map<std::uint64_t, std::unordered_map<std::uint64_t, double>> by_first_;
  std::unordered_map<std::uint64_t, double>* known_ = nullptr;
};

/// Whether all its flows are.
[[nodiscard]] bool is_plain(const ColourBasis& basis);

}  // namespace ampforge::amplitude
