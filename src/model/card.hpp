#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ampforge::model {

/// An entry's place in a param card. A width is in the block "decay" under its PDG code.
struct CardKey {
  std::string block;  ///< In lower case.
  std::vector<int> code;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads defaulted comparisons
  auto operator<=>(const CardKey&) const = default;
};

/// Such as "mass 6".
[[nodiscard]] std::string to_string(const CardKey& key);

struct CardEntry {
  CardKey key;
  std::string value;  ///< As written: blocks that a model does not use may hold any text.
  int line = 0;
  std::string comment;
  double scale = 0;  ///< [GeV] The Q of its block, or 0.
};

/// A line of a decay table.
struct Branching {
  double ratio = 0;
  std::vector<int> daughters;  ///< PDG codes.
};

using DecayTables = std::map<int, std::vector<Branching>>;  ///< By the parent's PDG code.

/// A card in the SUSY Les Houches Accord's format (hep-ph/0311123).
struct Card {
  std::string place;  ///< The file's name for messages.
  std::vector<CardEntry> entries;
  DecayTables decays;
  /// Each block's name with its lines as written, from its head on.
  std::vector<std::pair<std::string, std::string>> blocks;

  [[nodiscard]] std::string where(const CardEntry& entry) const;
};

[[nodiscard]] Card parse_card(std::string_view text, std::string place);

}  // namespace ampforge::model
