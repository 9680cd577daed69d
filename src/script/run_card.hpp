#pragma once

#include <string>
#include <string_view>

#include "generator/settings.hpp"

namespace ampforge::script {

/// The text for a new folder.
[[nodiscard]] std::string new_run_card(const generator::Settings& settings);

/// A run card's text and its settings, kept in step. As in MadGraph, a name that the card lacks has the
/// general default, not that of the process.
class RunCard {
 public:
  /// Throws InputError, in which the card is called `source`.
  RunCard(std::string text, std::string_view source);

  /// Whether `name` is a setting, or a shortcut such as `lhc`.
  [[nodiscard]] static bool knows(std::string_view name);
  [[nodiscard]] static std::vector<std::string> names();

  /// Throws InputError, whose message starts with `place`.
  void set(std::string_view name, std::string_view value, std::string_view place);
  /// Gives a setting the value that it has in another card.
  void copy(std::string_view name, const RunCard& other, std::string_view place);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const generator::Settings& settings() const { return settings_; }

 private:
  void apply(std::string_view name, std::string_view value, std::string_view place);
  /// Whether a line such as that of `pdlabel` gives `pdlabel1` its value.
  [[nodiscard]] bool follows_both_beams(std::string_view name) const;
  void write_changes(const generator::Settings& before);

  std::string text_;
  generator::Settings settings_;
};

}  // namespace ampforge::script
