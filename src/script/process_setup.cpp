#include "script/process_setup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "process/listing.hpp"

namespace ampforge::script {
namespace {

/// Without MadGraph's `--options`, none of which changes a tree-level result.
std::string process_text(std::string_view text) {
  std::vector<std::string_view> words = split_words(text);
  std::erase_if(words, [](std::string_view word) {
    if (!word.starts_with("--")) return false;
    if (is_one_of(word, {"--no_warning=duplicate", "--optimize", "--standalone"})) return true;
    throw InputError("the option {} is not supported; choose diagrams with coupling orders, /, $ or $$",
                     word);
  });
  return fmt::format("{}", fmt::join(words, " "));
}

/// MadGraph lets `import` do without the word `model`.
bool names_model(const Plan& plan, const Command& command) {
  if (command.keyword(1) == "model") return true;
  std::vector<std::string> words = command.words();
  std::erase_if(words, [](const std::string& word) { return word.starts_with('-'); });
  return words.size() == 2 && !is_one_of(command.keyword(1), {"command", "banner", "model_v4", "proc_v4"}) &&
         !plan.has_file(expand_path(words[1]));
}

}  // namespace

std::pair<std::string, std::string> name_and_value(std::string_view text) {
  const std::string_view name = text.substr(0, text.find_first_of(" \t="));
  std::string_view value = trim(text.substr(name.size()));
  if (value.starts_with('=')) value = trim(value.substr(1));
  return {lowercase(name), std::string(value)};
}

ProcessSetup ProcessSetup::from_card(Context& context, const std::filesystem::path& proc_card) {
  return from_commands(context, split_commands(context.plan.read(proc_card), proc_card.string()),
                       proc_card.string());
}

ProcessSetup ProcessSetup::from_commands(Context& context, const Commands& commands,
                                         std::string_view source) {
  ProcessSetup setup(context);
  setup.is_replay_ = true;
  for (const Command& command : commands) {
    at_place(command.place, [&] {
      if (setup.accept(command) || is_one_of(command.keyword(), {"output", "display", "check", "help",
                                                                 "history", "open", "save", "convert"}))
        return;
      throw InputError(
          "a folder's proc card can hold options, import model, define, generate and add process, not "
          "'{:.60}'",
          command.text);
    });
  }
  if (!setup.has_processes()) throw InputError("{} generates no process", source);
  return setup;
}

bool ProcessSetup::accept(const Command& command) {
  const std::string verb = command.keyword();
  if (verb == "import" && names_model(context_->plan, command)) {
    import_model(command);
  } else if (verb == "add" && command.keyword(1) == "model") {
    add_model(command);
  } else if (verb == "define") {
    const model::Model& current = model().defaults;
    labels_.value().define(current, command.after(1));
    history_.push_back("define " + command.after(1));
  } else if (verb == "generate" || (verb == "add" && command.keyword(1) == "process")) {
    add_process(command, verb == "generate");
  } else if (verb == "set" && is_option(name_and_value(command.after(1)).first)) {
    set_option(command);
  } else {
    return false;
  }
  return true;
}

const ImportedModel& ProcessSetup::model() {
  if (model_ == nullptr) import_model({"import model sm"});
  return *model_;
}

const process::Labels& ProcessSetup::labels() {
  static_cast<void>(model());
  return labels_.value();
}

const std::vector<process::Definition>& ProcessSetup::processes() const {
  if (processes_.empty())
    throw InputError(
        "there is no process; a 'generate' line must come first, and after any change of model, gauge or "
        "mass scheme");
  return processes_;
}

void ProcessSetup::import_model(const Command& command) {
  std::vector<std::string> words = command.words();
  words.erase(words.begin(), words.begin() + (command.keyword(1) == "model" ? 2 : 1));
  const bool own_names = std::erase(words, "-modelname") + std::erase(words, "--modelname") != 0;
  std::erase(words, "--noprefix");
  if (words.size() != 1 || words[0].starts_with('-'))
    throw InputError(
        "write 'import model NAME' or 'import model FOLDER', with -RESTRICTION and -modelname if you like");
  use_model(expand_path(words[0]).string(), own_names);
  history_.push_back(
      fmt::format("import model {}{}", as_word(model_->card.location()), own_names ? " -modelname" : ""));
}

void ProcessSetup::add_model(const Command& command) {
  std::vector<std::string> words = command.words();
  std::erase(words, "--recreate");
  std::erase(words, "--keep_decay");
  if (words.size() != 3)
    throw InputError(
        "write 'add model NAME' or 'add model FOLDER'; particles are identified by their PDG codes");
  const std::string both = fmt::format("{}+{}", model().card.location(), expand_path(words[2]).string());
  import_model({fmt::format("import model {}{}", as_word(both), own_names_ ? " -modelname" : "")});
}

void ProcessSetup::use_model(std::string_view name, bool own_names) {
  model_ = &context_->models.find(name, {options_.physics.complex_mass_scheme, own_names});
  own_names_ = own_names;
  forget_processes();
  const model::Model& current = model_->defaults;
  const auto before = labels_ ? labels_->entries() : std::map<std::string, process::Alternatives>{};
  if (labels_) {
    labels_->change_model(current);
  } else {
    labels_.emplace(current);
  }
  const auto partons = labels_->entries().find("p");
  if (is_replay_ || partons == labels_->entries().end()) return;
  const bool is_usual =
      before.contains("p") ? before.at("p") == partons->second : partons->second[0].size() <= 9;
  if (!is_usual)
    context_->note(fmt::format("With the model {}, {}", current.name, labels_->describe(current, "p")));
}

void ProcessSetup::forget_processes() {
  processes_.clear();
  std::erase_if(history_, [](const std::string& line) {
    return line.starts_with("generate") || line.starts_with("add");
  });
}

process::Definition ProcessSetup::parse(std::string_view text) {
  const model::Model& current = model().defaults;
  return parse_process(
      current, process_text(text), labels(),
      {static_cast<int>(processes_.size()) + 1, options_.physics.default_unset_couplings, no_six_quarks_});
}

void ProcessSetup::add_process(const Command& command, bool is_first) {
  const Options::Physics& physics = options_.physics;
  if (physics.gauge != "unitary" && !physics.complex_mass_scheme) {
    throw InputError(
        "ampforge computes in unitary gauge, and with fixed widths the {} gauge gives other results; remove "
        "the "
        "'set gauge' line, or add 'set complex_mass_scheme True', under which all gauges agree",
        physics.gauge);
  }
  if (is_first) forget_processes();
  const std::string text = command.after(is_first ? 1 : 2);
  processes_.push_back(parse(text));
  history_.push_back(fmt::format("{} {}", is_first ? "generate" : "add process", text));
  if (is_replay_) return;
  for (const std::string& warning : processes_.back().warnings) context_->warn(warning);
  context_->note(fmt::format(
      "{}: {}", text,
      process::diagram_total(process::list_subprocesses(model_->defaults, {&processes_.back(), 1}))));
}

void ProcessSetup::set_option(const Command& command) {
  const auto [name, value] = name_and_value(command.after(1));
  const Options::Physics before = options_.physics;
  options_.set(name, value);
  const Options::Physics& physics = options_.physics;
  if (name == "ignore_six_quark_processes") {
    no_six_quarks_.clear();
    if (const std::string& label = physics.ignore_six_quark_processes; !label.empty()) {
      const model::Model& current = model().defaults;
      for (const std::vector<int>& codes : labels().resolve(current, {&label, 1})) {
        for (const int code : codes) {
          const model::Particle& particle =
              current.particles[process::particle_with_code(current, code).value()];
          if (particle.spin == 2 && std::abs(particle.colour) == 3) no_six_quarks_.push_back(std::abs(code));
        }
      }
    }
  } else if (physics == before) {
    return;
  }
  history_.push_back(fmt::format("set {} {}", name, value));
  if (physics == before || model_ == nullptr || name == "zerowidth_tchannel") return;
  if (name == "complex_mass_scheme" || name == "gauge") return use_model(model_->card.location(), own_names_);
  if (has_processes() && !is_replay_)
    context_->warn(fmt::format("{} holds only for the processes that follow", name));
}

std::string ProcessSetup::proc_card() const { return fmt::format("{}\n", fmt::join(history_, "\n")); }

}  // namespace ampforge::script
