#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/whole_file.hpp"
#include "io/event.hpp"

namespace ampforge::io {

/// An element of the header, such as `MGRunCard` or `slha`. Its text may hold any bytes.
struct HeaderBlock {
  std::string name;
  std::string text;
  bool cdata = false;  ///< Keeps `<` and `&` as they are, for readers that know no XML.
};

/// The blocks as the header holds them.
[[nodiscard]] std::string format_header(std::span<const HeaderBlock> header);

/// The `<init>` block. Source: hep-ph/0609017.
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
  };

  std::array<Beam, 2> beams;
  std::vector<Process> processes;
  /// IDWTUP. With -4 the mean weight is the cross section; with -3 readers take it from `processes`.
  int weighting = -4;
};

/// Writes a Les Houches event file, version 3.0, with gzip if the name ends in ".gz".
/// Call `begin`, then `write` any number of times, then `commit`; without `commit` no file appears.
class LheWriter {
 public:
  /// Throws InputError at once if the place cannot be written to.
  explicit LheWriter(const std::filesystem::path& path);

  void begin(std::span<const HeaderBlock> header, const RunInfo& run);
  /// Formats and compresses on all threads; the bytes do not depend on their number.
  /// Throws RunError for a number that is NaN or infinite.
  void write(std::span<const Event> events);
  void commit();

 private:
  [[nodiscard]] std::string encoded(std::string text) const;

  WholeFile file_;
  bool compressed_;
  bool begun_ = false;
};

}  // namespace ampforge::io
