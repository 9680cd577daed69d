#pragma once

#include <span>

#include "kinematics/four_vector.hpp"

namespace ampforge::generator {

/// The rest frame of a final state that moves along the beams.
class PartonicFrame {
 public:
  explicit PartonicFrame(std::span<const kinematics::FourVector> final_momenta) {
    for (const kinematics::FourVector& p : final_momenta) {
      energy_ += p.e;
      pz_ += p.z;
    }
  }

  [[nodiscard]] graph::Real sqrt_shat() const { return sqrt(max((energy_ - pz_) * (energy_ + pz_), 0)); }
  [[nodiscard]] graph::Real energy(const kinematics::FourVector& p) const {
    return (energy_ * p.e - pz_ * p.z) * (1 / sqrt_shat());
  }
  [[nodiscard]] graph::Real pz(const kinematics::FourVector& p) const {
    return (energy_ * p.z - pz_ * p.e) * (1 / sqrt_shat());
  }

 private:
  graph::Real energy_, pz_;
};

}  // namespace ampforge::generator
