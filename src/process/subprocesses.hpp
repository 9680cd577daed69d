#pragma once

#include "process/recursion.hpp"

namespace ampforge::process {

/// One assignment of particles to a process's labels.
struct Subprocess {
  std::vector<int> particles;   ///< In the order of its group's legs.
  std::vector<int> positions;   ///< Where each of those legs stands in the process string, in which a
                                ///< decayed particle is replaced by its products.
  std::vector<int> resonances;  ///< Its own particle for each of its group's Recursion::resonances.
  /// For `build_recursion`: its own diagrams, with its own flavours inside, and the legs in the group's
  /// order.
  std::shared_ptr<const Recipe> recipe;

  /// The group's first leg comes from the second beam.
  [[nodiscard]] bool mirrored() const { return positions[0] != 0; }
};

/// Subprocesses whose matrix elements are the same function of the momenta, for every param card.
struct Group {
  Recursion recursion;
  std::vector<Subprocess> members;
  int number = 1;  ///< Definition::number.
};

/// All subprocesses that have diagrams. Throws InputError if there is none.
[[nodiscard]] std::vector<Group> group_subprocesses(const model::Model& model, const Definition& definition);

/// Those of each process in turn. Throws InputError also if they differ in the number of incoming particles,
/// or if one repeats a subprocess of another with the same number and selections.
[[nodiscard]] std::vector<Group> group_subprocesses(const model::Model& model,
                                                    std::span<const Definition> definitions);

/// The diagrams of a process without multi-particle labels, its legs in the order written. Throws InputError.
[[nodiscard]] Recursion single_subprocess(const model::Model& model, const Definition& definition);

/// For each member of a group, the particle that each current of the group's recursion is in that member.
[[nodiscard]] std::vector<std::vector<int>> member_currents(const model::Model& model, const Group& group);

/// As in a process string, with only the stable particles of a decay chain: "g u > t t~ u".
[[nodiscard]] std::string describe(const model::Model& model, std::span<const Leg> legs);

}  // namespace ampforge::process
