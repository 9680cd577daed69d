#pragma once

#include <complex>
#include <span>
#include <vector>

#include "graph/complex.hpp"
#include "kinematics/four_vector.hpp"
#include "model/model.hpp"

namespace ampforge::amplitude {

using graph::Complex;

/// Components of a current with 2s + 1 = `spin`: one or two upper Lorentz indices, or a column spinor.
constexpr int components(int spin) {
  if (spin == 1) return 1;
  return spin == 5 ? 16 : 4;
}

/// The UFO numbers the two indices of a spin-2 leg with this and twice this, plus the leg.
constexpr int tensor_index_offset = 1000;

/// A product of Lorentz and Dirac tensors whose P factors are sums of the legs' momenta.
struct LorentzProduct {
  std::vector<model::TensorFactor> factors;
  /// For each P factor in turn, its share of each leg's outgoing momentum.
  std::vector<std::vector<double>> momenta;
};

/// A vertex's particles and momenta are both read as outgoing. The open leg's is minus the sum of the others.
[[nodiscard]] LorentzProduct with_momenta(const model::TensorProduct& term, int legs, int open_leg);

/// The cheapest order of sums that this compiler finds to contract a product with the currents on a vertex's
/// legs.
///
/// Every fermion current is a column spinor, whether it stands for a particle, an antiparticle or a Majorana
/// fermion, and a vertex is a tensor that is antisymmetric under their exchange. The result is the tensor
/// with the fermions in the order of the legs; the signs of other orders are the caller's.
class Contraction {
 public:
  /// `open_leg` is -1 if all legs are contracted. Throws InputError for a tensor that is not supported.
  Contraction(const LorentzProduct& product, std::span<const int> spins, int open_leg);

  /// One choice of helicities.
  struct Site {
    std::span<Complex> sum;
    std::vector<std::span<const Complex>> currents;  ///< By leg; empty for the open one.
  };

  /// Adds `coefficient` times the contraction to each site's sum. The sites advance together, so that they
  /// share loads and fill the processor's pipelines. The open leg's momentum is not read.
  void add_to(std::span<const Site> sites, const Complex& coefficient,
              std::span<const kinematics::FourVector> momenta) const;

 private:
  class Compiler;

  /// registers[result] += factor * registers[first] * registers[second]; a negative `second` stands for 1.
  struct Operation {
    int result, first, second;
    std::complex<double> factor;
    bool settles = false;  ///< Constant factors are multiplied in now.
  };

  std::vector<std::vector<double>> momenta_;
  std::complex<double> factor_ = 1;
  /// The registers hold the coefficient, the sum, the current of each leg but the open one, each P factor,
  /// then temporaries.
  int registers_ = 0;
  std::vector<Operation> operations_;
};

}  // namespace ampforge::amplitude
