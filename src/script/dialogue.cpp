#include "script/dialogue.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "script/card_text.hpp"
#include "script/other_programs.hpp"
#include "script/parameters.hpp"
#include "script/scan.hpp"

namespace ampforge::script {
namespace {

/// In the order of their numbers in MadGraph's first question.
constexpr std::array<std::string_view, 5> switch_names{"shower", "detector", "analysis", "madspin",
                                                       "reweight"};

bool is_done(const Command& command) { return is_one_of(lowercase(command.text), {"0", "done", "auto"}); }

bool is_switch(std::string_view name) {
  return std::ranges::count(switch_names, name) != 0 ||
         is_one_of(name, {"parton", "pythia", "pythia8", "pgs", "delphes", "madanalysis", "madanalysis5",
                          "rivet", "order", "fixed_order"});
}

/// A card or setting of a shower, a detector simulation or an analysis.
bool belongs_to_later_program(std::string_view name) {
  // Pythia's names read Group:name.
  const std::size_t colon = name.find(':');
  return (colon != std::string_view::npos && colon + 1 < name.size() &&
          std::isalpha(static_cast<unsigned char>(name[colon + 1])) != 0 &&
          !is_scan(name.substr(colon + 1))) ||
         is_one_of(name, {"qcut", "showerkt", "mpi", "simplepy8", "fast_rivet"}) ||
         std::ranges::any_of(std::array{"pythia", "delphes", "pgs_card", "shower_card", "madanalysis",
                                        "rivet_card", "plot_card"},
                             [&](const char* start) { return name.starts_with(start); });
}

class Dialogue {
 public:
  Dialogue(Context& context, const Folder& folder, ProcessSetup& stored, ProcessSetup& setup)
      : context_(context),
        folder_(folder),
        model_(stored.model()),
        labels_(stored.labels()),
        setup_(setup),
        cards_{run_card("run_card"), param_card("param_card")} {
    // As in MadGraph, a card's presence switches its program on.
    for (const auto& [name, card] : {std::pair{"madspin", "madspin_card"},
                                     {"reweight", "reweight_card"},
                                     {"shower", "pythia8_card"},
                                     {"detector", "delphes_card"}}) {
      if (context.plan.has(folder.card(card))) switched_on_[name] = folder.card(card).string();
    }
  }

  /// False if the script's first line is no answer.
  bool take(const Commands& script) {
    const Command& command = script.front();
    completes_cards_ =
        script.size() > 1 && script[1].keyword() == "update" && script[1].keyword(1) == "missing";
    if (questions_left_ == 0) return false;
    if (is_done(command)) {
      --questions_left_;
      return true;
    }
    if (take_switch(command)) return true;
    questions_left_ = 1;
    return take_edit(command);
  }

  Cards finish() && {
    for (const auto& [name, request] : switched_on_) {
      if (name == "madspin") refuse_madspin(request);
    }
    if (const auto request = switched_on_.extract("reweight"); request.empty()) {
      cards_.reweight.reset();
    } else if (!cards_.reweight) {
      at_place(request.mapped(), [&] { cards_.reweight = reweight_card_of(context_, folder_); });
    }
    for (const auto& [name, request] : switched_on_) pass_over(request);
    const generator::Settings& settings = cards_.run.settings();
    if (sets_lhaid_ && settings.has_hadron_beam() && settings.pdlabel1 != "lhapdf" &&
        settings.pdlabel2 != "lhapdf")
      context_.warn("as in MadGraph, lhaid has no effect without 'set pdlabel lhapdf'");
    return std::move(cards_);
  }

 private:
  [[nodiscard]] RunCard run_card(std::string_view name) const {
    return {context_.plan.read(folder_.card(name)), folder_.card(name).string()};
  }

  [[nodiscard]] model::ParamCard param_card(std::string_view name) const {
    model::ParamCard card = model_.card;
    card.read(context_.plan.read(folder_.card(name)), folder_.card(name).string());
    return card;
  }

  void pass_over(std::string_view request) {
    if (!std::exchange(has_warned_, true)) context_.warn(fmt::format("{}: {}", request, no_shower));
  }

  bool take_switch(const Command& command) {
    auto [name, value] = name_and_value(command.keyword() == "set" ? command.after(1) : command.text);
    value = lowercase(value);
    if (name.size() == 1 && name[0] >= '1' && name[0] <= '9') {
      if (questions_left_ == 1 && value.empty()) {
        context_.warn(
            fmt::format("'{}' would open a card in an editor; use 'set', or edit the card first", name));
        return true;
      }
      if (name[0] > '5') return false;
      name = switch_names.at(name[0] - '1');
    }
    if (!is_switch(name)) return false;
    if (name == "order" || name == "fixed_order") {
      if (name == "order" && value != "lo")
        throw InputError("ampforge computes at leading order only; remove the line");
    } else if (name == "parton") {
      switched_on_.clear();
    } else if (is_one_of(value, {"off", "false", "0"}) || (value.empty() && switched_on_.contains(name))) {
      switched_on_.erase(name);
    } else {
      switched_on_[name] = fmt::format("'{}' at {}", command.text, command.place);
    }
    return true;
  }

  bool take_edit(const Command& command) {
    const std::string verb = command.keyword();
    if (verb == "set") {
      set(command);
    } else if (verb == "update") {
      update(command);
    } else if (verb == "compute_widths") {
      compute_widths(context_, command, model_.defaults, labels_, cards_.param);
    } else if (verb == "decay") {
      refuse_madspin("'decay'");
    } else if ((verb == "add" || verb == "edit") && !is_one_of(command.keyword(1), {"process", "model"})) {
      other_card(command.keyword(1), command);
    } else if (verb != "help") {
      return take_path(command);
    }
    return true;
  }

  void other_card(const std::string& card, const Command& command) {
    const std::string request = fmt::format("'{:.60}'", command.text);
    if (card.starts_with("madspin") || card == "spinmode") refuse_madspin(request);
    if (card.starts_with("reweight"))
      throw InputError("{} is not supported; write the reweight card to a file, and give its path", request);
    if (!belongs_to_later_program(card))
      throw InputError("{} is not supported; change a card with 'set'", request);
    pass_over(request);
  }

  void update(const Command& command) {
    const std::string what = command.keyword(1);
    if (what.starts_with("to_slha"))
      throw InputError("ampforge converts no cards; give the param card in the format of the model");
    // `missing` has acted on the card before it. The others show hidden settings or recompute derived ones.
  }

  void set(const Command& command) {
    auto [name, value] = name_and_value(command.after(1));
    std::string card;
    if (name == "run_card" || name == "param_card") {
      card = name;
      std::tie(name, value) = name_and_value(std::string(value));
      if (name == "default" && card == "run_card") return void(cards_.run = run_card("run_card_default"));
      if (name == "default") return void(cards_.param = param_card("param_card_default"));
    }
    if (name.empty()) throw InputError("write 'set NAME VALUE', such as 'set nevents 1000'");
    if (card != "param_card" && RunCard::knows(name)) {
      sets_lhaid_ = sets_lhaid_ || name == "lhaid";
      if (is_scan(value))
        throw InputError("only the param card can be scanned; repeat 'launch' for each {}", name);
      if (lowercase(value) == "default")
        return cards_.run.copy(name, run_card("run_card_default"), command.place);
      return cards_.run.set(name, value, command.place);
    }
    if (card != "run_card" && cards_.param.knows(name)) return set_parameter(cards_.param, name, value);
    if (card.empty() && is_option(name)) return set_option(command, name, value);
    if (card.empty() && (belongs_to_later_program(name) || name.ends_with("_card") || name == "spinmode"))
      return other_card(name, command);
    refuse_name(card, name);
  }

  void set_option(const Command& command, const std::string& name, const std::string& value) {
    Options options = setup_.options();
    options.set(name, value);
    if (options.physics != setup_.options().physics) {
      throw InputError(
          "{} cannot change within a launch; set it before 'generate' or, if it is for what follows, end the "
          "launch with 'done'",
          name);
    }
    setup_.accept(command);
  }

  [[noreturn]] void refuse_name(const std::string& card, const std::string& name) const {
    if (name == "cm_velocity")
      throw InputError("cm_velocity is not supported; set lpp 0 and ebeam in its place");
    std::vector<std::string> known = card == "run_card" ? std::vector<std::string>{} : cards_.param.names();
    if (card != "param_card") std::ranges::copy(RunCard::names(), std::back_inserter(known));
    throw InputError(
        "unknown setting '{}'{}; docs/settings.md lists those of the run card, and {} the parameters of the "
        "model",
        name, suggestion(name, known), folder_.card("param_card").string());
  }

  bool take_path(const Command& command) {
    const std::vector<std::string> words = command.words();
    if (command.text.starts_with("http:") || command.text.starts_with("https:"))
      throw InputError("ampforge downloads nothing; fetch the card, and give its path");
    const std::filesystem::path written = expand_path(words.size() == 1 ? words[0] : command.text);
    const bool looks_like_path =
        words[0].find_first_of("/.") != std::string::npos && !words[0].starts_with('!');
    if (!looks_like_path &&
        (words.size() > 1 || is_one_of(command.keyword(), {"launch", "output", "exit", "quit"})))
      return false;
    for (const std::filesystem::path& path : {written, folder_.path() / written}) {
      if (!context_.plan.has_file(path)) continue;
      use_card(context_.plan.read(path), path.string());
      return true;
    }
    if (!looks_like_path) return false;
    // Such cards come with MadGraph, or with the programs that they are for.
    if (belongs_to_later_program(lowercase(written.filename().string())) || written.extension() == ".tcl") {
      pass_over(written.string());
      return true;
    }
    throw InputError("there is no card {}; paths start from the working directory", written.string());
  }

  void use_card(std::string text, const std::string& source) {
    switch (kind_of_card(text)) {
      case CardKind::run: cards_.run = {std::move(text), source}; break;
      case CardKind::param:
        cards_.param.read(
            completes_cards_ ? with_missing_entries(std::move(text), source, model_.card) : text, source);
        break;
      case CardKind::banner:
        if (const auto run = banner_block(text, "MGRunCard")) cards_.run = {*run, source + " <MGRunCard>"};
        if (const auto param = banner_block(text, "slha")) cards_.param.read(*param, source + " <slha>");
        if (banner_block(text, "madspin")) refuse_madspin(source);
        break;
      case CardKind::shower: pass_over(source); break;
      case CardKind::madspin: refuse_madspin(source);
      case CardKind::reweight:
        cards_.reweight = {std::move(text), source};
        switched_on_["reweight"] = source;
        break;
      case CardKind::fortran: refuse_fortran(source);
      case CardKind::unknown: throw InputError("{} is no run card, param card or banner", source);
    }
  }

  Context& context_;
  const Folder& folder_;
  const ImportedModel& model_;
  const process::Labels& labels_;
  ProcessSetup& setup_;
  Cards cards_;
  int questions_left_ = 2;
  std::map<std::string, std::string> switched_on_;  ///< With the line or card that asks for each.
  bool has_warned_ = false;
  bool sets_lhaid_ = false;
  bool completes_cards_ = false;  ///< The next line is `update missing`.
};

}  // namespace

Cards answer_questions(Context& context, const Folder& folder, ProcessSetup& stored, ProcessSetup& setup,
                       Commands& script) {
  const std::string launch_place = context.plan.place;
  Dialogue dialogue(context, folder, stored, setup);
  for (bool taken = true; taken && !script.empty();) {
    context.plan.place = script.front().place;
    at_place(script.front().place, [&] { taken = dialogue.take(script); });
    if (taken) script.pop_front();
  }
  context.plan.place = launch_place;
  return std::move(dialogue).finish();
}

NamedText reweight_card_of(Context& context, const Folder& folder) {
  const std::filesystem::path path = folder.card("reweight_card");
  if (!context.plan.has_file(path))
    throw InputError("reweighting needs a card; give its path, or write {}", path.string());
  return {context.plan.read(path), path.string()};
}

bool is_answer(const Command& command) {
  return is_switch(name_and_value(command.text).first) ||
         is_one_of(command.keyword(), {"update", "decay", "edit"}) ||
         command.keyword().find_first_of("/.") != std::string::npos || parse_number(command.text);
}

}  // namespace ampforge::script
