#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ampforge::dropin {

/// How a client numbers helicities, colour flows and diagrams. Legs are in the client's order.
struct Numbering {
  struct Line {
    unsigned legs = 0;  ///< Those on one of its sides, a bit each.
    int pdg = 0;
  };

  /// A diagram that the client integrates along.
  struct Channel {
    int diagram = 0;  ///< From 0.
    std::vector<Line> lines;
    std::vector<int> flows;  ///< Those that its events may have.
  };

  std::vector<std::vector<int>> helicities;
  std::vector<std::vector<int>> flows;  ///< The colour and the anticolour tag of each leg.
  std::vector<Channel> channels;
  int diagrams = 0;  ///< Also those that are no channel.
};

/// All that an exported library knows before it is given a param card.
struct Description {
  std::string model;  ///< As ParamCard::location.
  bool complex_mass_scheme = false;
  bool t_channel_widths = false;
  std::string process;
  std::string subprocess;
  std::string device;
  std::vector<double> masses;  ///< [GeV], with the param card of the export.
  Numbering numbering;         ///< Empty for a bridge that looks for it when MadEvent starts.

  /// Exported libraries hold this text, so later versions must read it.
  [[nodiscard]] std::string text() const;
  /// Throws InputError.
  [[nodiscard]] static Description read(std::string_view text);
};

}  // namespace ampforge::dropin
