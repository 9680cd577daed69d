#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace ampforge::io {

/// An element of the header, such as `MGRunCard` or `slha`. Its text may hold any bytes.
struct HeaderBlock {
  std::string name;
  std::string text;
  bool cdata = false;  ///< Keeps `<` and `&` as they are, for readers that know no XML.
};

/// One of the further weights of each event. Source: arXiv:1405.1067.
struct WeightInfo {
  using Attributes = std::vector<std::pair<std::string, std::string>>;

  std::string id;    ///< In LHE files, such as "27".
  std::string name;  ///< In the other formats, such as "MUR2_MUF1_PDF247000".
  std::string description;
  Attributes attributes;
  Attributes group;  ///< Neighbours with equal ones share a `<weightgroup>`; empty for none.
};

/// The `<init>` block, and what else a file states before its events. Source: hep-ph/0609017.
struct RunInfo {
  struct Beam {
    int pdg = 0;
    double energy = 0;  ///< [GeV]
    int lhaid = 0;      ///< 0 without parton densities.
  };
  struct Process {
    int id = 1;                ///< As in Event::process.
    double cross_section = 0;  ///< [pb]
    double error = 0;          ///< [pb]
    double max_weight = 0;
    int most_particles = 0;  ///< In one event, with its resonances.
  };

  std::array<Beam, 2> beams;
  std::vector<Process> processes;
  /// IDWTUP. With -4 the mean weight is the cross section; with -3 readers take it from `processes`.
  int weighting = -4;
  std::uint64_t events = 0;
  std::vector<WeightInfo> weights;
};

}  // namespace ampforge::io
