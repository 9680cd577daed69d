#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "pme/mesh.hpp"
#include "pme/real_space.hpp"

namespace ampforge::pme {

/// The Coulomb interaction of a periodic system in a conducting medium. Energies [kJ/mol] and virials are
/// those of the whole system; forces and potentials are those of this rank's atoms.
struct Coulomb {
  struct Terms {
    double energy = 0;
    Matrix3 virial{};                ///< Half the energy's derivative by strain.
    std::vector<double> forces;      ///< [kJ/mol/nm]
    std::vector<double> potentials;  ///< [kJ/mol/e] dE/dq.
  };
  Terms total;
  Terms reciprocal;  ///< The bare mesh term.

  // The other parts of the total energy, as in RealSpace.
  double pairs = 0;
  double excluded = 0;
  double self = 0;
  double background = 0;
};

/// The whole Ewald sum for one set of charges: a Mesh of the given precision, and the real-space sum, for
/// which each rank gets a copy of all atoms. All calls are collective, and bad input throws InputError on all
/// ranks.
class Ewald {
 public:
  explicit Ewald(const Parameters& parameters, Precision precision = Precision::f64,
                 const MeshOptions& options = {},
                 std::shared_ptr<device::Communicator> ranks = device::alone());

  [[nodiscard]] Coulomb compute(const System& held);
  /// The mesh alone.
  [[nodiscard]] Coulomb::Terms reciprocal(const System& held);

  [[nodiscard]] const Decomposition& decomposition() const;
  [[nodiscard]] const PhaseSeconds& seconds() const;

 private:
  Parameters parameters_;
  std::shared_ptr<device::Communicator> ranks_;
  std::optional<Mesh<float>> single_;
  std::optional<Mesh<double>> double_;
};

/// Collective. The Coulomb sum without its mesh term, for the atoms that this rank holds. Energies and virial
/// are those of the whole system.
[[nodiscard]] RealSpace real_space_of_held(const System& held, const Parameters& parameters,
                                           device::Communicator& ranks);

}  // namespace ampforge::pme
