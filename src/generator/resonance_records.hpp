#pragma once

#include <map>

#include "generator/graphs.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::generator {

/// The resonances that the events of some diagrams list.
class ResonanceRecords {
 public:
  struct Record {
    process::Subset legs = 0;
    int particle = 0;
  };

  /// `graphs` are diagrams of `recursion`, whose legs the members share.
  ResonanceRecords(const model::Model& model, const process::Recursion& recursion,
                   std::span<const Graph> graphs, std::span<const process::Subprocess> members);

  ResonanceRecords(const ResonanceRecords&) = delete;
  ResonanceRecords& operator=(const ResonanceRecords&) = delete;

  /// Those of one graph that are on shell, with a member's own flavours. Each precedes its products.
  [[nodiscard]] std::vector<Record> find(std::size_t graph, std::size_t member,
                                         std::span<const kinematics::FourVector> momenta,
                                         double bwcutoff) const;

 private:
  struct Candidates {
    std::vector<Resonant> lines;
    std::vector<const std::vector<int>*> particles;  ///< Of each line, by member.
  };

  std::map<Line, std::vector<int>> particles_;
  std::vector<Candidates> by_graph_;
};

}  // namespace ampforge::generator
