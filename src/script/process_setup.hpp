#pragma once

#include <optional>
#include <string>
#include <vector>

#include "process/definition.hpp"
#include "script/context.hpp"
#include "script/options.hpp"

namespace ampforge::script {

/// The model, labels, options and processes that a script's lines have built so far.
class ProcessSetup {
 public:
  explicit ProcessSetup(Context& context) : context_(&context) {}

  /// That of a folder's proc card.
  static ProcessSetup from_card(Context& context, const std::filesystem::path& proc_card);

  static ProcessSetup from_commands(Context& context, const Commands& commands, std::string_view source);

  /// Takes `import model`, `define`, `generate`, `add process` and `set OPTION`. False for any other command.
  bool accept(const Command& command);

  /// `sm` until another is imported.
  [[nodiscard]] const ImportedModel& model();
  [[nodiscard]] const process::Labels& labels();
  [[nodiscard]] const Options& options() const { return options_; }
  /// Throws InputError if there is none.
  [[nodiscard]] const std::vector<process::Definition>& processes() const;
  [[nodiscard]] bool has_processes() const { return !processes_.empty(); }

  /// What follows `generate`, with today's labels and options.
  [[nodiscard]] process::Definition parse(std::string_view text);

  /// The lines that build the same again, from any working directory.
  [[nodiscard]] std::string proc_card() const;

 private:
  void import_model(const Command& command);
  void add_model(const Command& command);
  void use_model(std::string_view name, bool own_names);
  void add_process(const Command& command, bool is_first);
  void set_option(const Command& command);
  void forget_processes();

  Context* context_;
  bool is_replay_ = false;  ///< Its lines were checked, and their messages shown, when the card was written.
  Options options_;
  const ImportedModel* model_ = nullptr;
  bool own_names_ = false;
  std::optional<process::Labels> labels_;
  std::vector<int> no_six_quarks_;
  std::vector<process::Definition> processes_;
  std::vector<std::string> history_;
};

/// The name and value of `set NAME VALUE`, `set NAME = VALUE` or `set NAME=VALUE`; the name in lower case.
[[nodiscard]] std::pair<std::string, std::string> name_and_value(std::string_view text);

}  // namespace ampforge::script
