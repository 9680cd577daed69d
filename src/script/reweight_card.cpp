#include "script/reweight_card.hpp"

#include <fmt/format.h>

#include <set>

#include "core/text.hpp"
#include "device/threads.hpp"
#include "generator/run_card.hpp"
#include "script/card_text.hpp"
#include "script/parameters.hpp"
#include "script/process_setup.hpp"
#include "script/scan.hpp"
#include "script/stored_process.hpp"

namespace ampforge::script {
namespace {

constexpr std::size_t most_hypotheses = 2000;

std::string needed_block(const NamedText& head, std::string_view tag, std::string_view what) {
  std::optional<std::string> block = banner_block(head.text, tag);
  if (!block) throw InputError("{} does not state its {}: its header has no <{}>", head.source, what, tag);
  return std::move(*block);
}

bool is_process_line(const Command& command) { return is_one_of(command.keyword(), {"generate", "add"}); }

bool is_model_line(const Command& command) { return command.keyword() == "import"; }

Commands proc_card_in(const NamedText& head, const std::string& model) {
  Commands commands = split_commands(needed_block(head, generator::proc_card_block, "process"),
                                     head.source + " <MG5ProcCard>");
  if (model.empty()) return commands;
  const auto last = std::find_if(commands.rbegin(), commands.rend(), is_model_line);
  if (last == commands.rend()) {
    commands.push_front({"import model " + as_word(model), "--model"});
  } else {
    *last = {fmt::format("import model {} {}", as_word(model), last->after(3)), "--model"};
  }
  return commands;
}

class ReweightCardReader {
 public:
  ReweightCardReader(const NamedText& card, const NamedText& head, const std::string& model)
      : card_(card),
        head_(head),
        slha_(needed_block(head, "slha", "param card")),
        proc_card_(proc_card_in(head, model)),
        process_(stored_process(proc_card_, head.source)) {
    task_.zerowidth_tchannel = process_.zerowidth_tchannel;
    // The other settings do not matter, so they may be such as no run of ours would take.
    const std::string run_card = banner_block(head.text, "MGRunCard").value_or("");
    for (const std::string_view line : split_lines(run_card)) {
      if (is_one_of(run_entry_name(line), {"me_frame", "polbeam1", "polbeam2"}))
        parse_run_card(line, head.source + " <MGRunCard>", task_.settings);
    }
    pending_.push_back({values(), process_.processes});
  }

  generator::Reweighting read() && {
    for (const Command& command : split_commands(card_.text, card_.source))
      at_place(command.place, [&] { take(command); });
    finish_launch();
    if (pending_.size() == 1)
      throw InputError("{} has no 'launch'; start each hypothesis with one", card_.source);
    task_.hypotheses.resize(pending_.size());
    device::parallel_for(pending_.size(), [&](std::size_t i) {
      at_place(i == 0 ? head_.source : pending_[i].place, [&] {
        task_.hypotheses[i] = {widths::load_model(pending_[i].card), pending_[i].processes,
                               pending_[i].weight};
      });
    });
    return std::move(task_);
  }

 private:
  struct Pending {
    model::ParamCard card;
    std::vector<process::Definition> processes;
    io::WeightInfo weight;
    std::string place;
  };
  struct Launch {
    std::string place, name, info;
    std::vector<std::string> lines;
    std::optional<model::ParamCard> card;  ///< Empty until it differs from the events' own.
  };

  /// The events' own, and a new model's defaults for those that they lack.
  [[nodiscard]] model::ParamCard values() const {
    model::ParamCard card = process_.card;
    const std::string source = head_.source + " <slha>";
    card.read(has_new_model_ ? with_missing_entries(slha_, source, card) : slha_, source);
    return card;
  }

  void take(const Command& command) {
    const std::string verb = command.keyword();
    if (is_one_of(verb, {"launch", "change", "done", "0"})) {
      finish_launch();
      if (verb == "launch") start_launch(command);
      if (verb == "change") change(command);
      return;
    }
    if (!launch_) throw InputError("'{:.60}' must follow a 'launch'", command.text);
    Launch& launch = *launch_;
    launch.lines.push_back(command.text);
    if (verb != "set") return void(launch.card = card_at(command));
    const auto [name, value] = name_and_value(command.after(command.keyword(1) == "param_card" ? 2 : 1));
    if (!launch.card) launch.card = values();
    set_parameter(*launch.card, name, value);
  }

  [[nodiscard]] model::ParamCard card_at(const Command& command) const {
    const std::filesystem::path written =
        expand_path(command.words().size() == 1 ? command.words()[0] : command.text);
    for (const std::filesystem::path& path :
         {written, std::filesystem::path(card_.source).parent_path() / written}) {
      std::error_code unreadable;
      if (!is_regular_file(path, unreadable)) continue;
      const std::string text = read_text(path);
      model::ParamCard card = process_.card;
      card.read(banner_block(text, "slha").value_or(text), path.string());
      return card;
    }
    throw InputError("'{:.60}' is neither 'launch', 'set' or 'change' nor the path of a param card",
                     command.text);
  }

  void start_launch(const Command& command) {
    if (std::exchange(is_changed_, false)) process_ = stored_process(proc_card_, card_.source);
    Launch& launch = launch_.emplace(Launch{command.place});
    std::string* last = nullptr;
    for (const std::string& word : Command{command.after(1)}.words()) {
      const auto [name, value] = name_and_value(word);
      if (is_one_of(name, {"--rwgt_name", "--rwgt_info"})) {
        last = name == "--rwgt_name" ? &launch.name : &launch.info;
        *last = value;
      } else if (last == &launch.info && !word.starts_with("--")) {
        launch.info += " " + word;
      } else {
        throw InputError("launch takes --rwgt_name=NAME and --rwgt_info=TEXT, not '{:.60}'", word);
      }
    }
    for (std::string* text : {&launch.name, &launch.info})
      std::erase_if(*text, [](char c) { return c == '"' || c == '\''; });
  }

  void change(const Command& command) {
    const std::string what = command.keyword(1);
    const std::string value = command.keyword(2);
    if (what == "model") {
      const auto last = std::find_if(proc_card_.rbegin(), proc_card_.rend(),
                                     [](const Command& c) { return c.keyword() == "generate"; });
      proc_card_.insert(std::prev(last.base()), {"import model " + command.after(2), command.place});
      has_new_model_ = is_changed_ = true;
    } else if (what == "process") {
      std::vector<std::string> words = Command{command.after(2)}.words();
      const bool adds = std::erase(words, "--add") > 0 && has_new_process_;
      if (!adds) std::erase_if(proc_card_, is_process_line);
      proc_card_.push_back(
          {fmt::format("{} {}", adds ? "add process" : "generate", fmt::join(words, " ")), command.place});
      has_new_process_ = is_changed_ = true;
    } else if (what == "helicity" &&
               is_one_of(value, {"true", "t", ".true.", "1", "false", "f", ".false.", "0"})) {
      task_.by_helicity = is_one_of(value, {"true", "t", ".true.", "1"});
    } else if (!is_one_of(what, {"rwgt_dir", "multicore", "keep_ordering", "allow_missing_finalstate"}) &&
               !is_one_of(what + " " + value, {"mode lo", "mode auto", "output default"})) {
      throw InputError(
          "'{:.60}' is not supported; a card can change the model, the process and the helicity (True or "
          "False)",
          command.text);
    }
  }

  [[nodiscard]] bool is_taken(const std::string& id) const {
    return ids_.contains(id) || head_.text.find(fmt::format("<weight id='{}'", id)) != std::string::npos ||
           head_.text.find(fmt::format("<weight id=\"{}\"", id)) != std::string::npos;
  }

  void finish_launch() {
    const std::optional<Launch> launch = std::exchange(launch_, std::nullopt);
    if (launch) at_place(launch->place, [&] { add_hypotheses(*launch); });
  }

  void add_hypotheses(const Launch& launch) {
    const model::ParamCard card = launch.card ? *launch.card : values();
    const Scan scan(card);
    if (pending_.size() - 1 + scan.points > most_hypotheses)
      throw InputError("the card has more than {} hypotheses, which is the limit; reweight in several steps",
                       most_hypotheses);
    for (std::size_t point = 0; point < scan.points; ++point) {
      Pending& own = pending_.emplace_back(Pending{card, process_.processes, {}, launch.place});
      std::vector<std::string> lines = launch.info.empty() ? launch.lines : std::vector{launch.info};
      for (const ScannedEntry& entry : scan.entries) {
        own.card.set(entry.key, entry.at(point));
        lines.push_back(fmt::format("{} = {}", entry.name, entry.at(point)));
      }
      std::string id = launch.name + (scan.entries.empty() ? "" : fmt::format("_{}", point + 1));
      while (launch.name.empty() && is_taken(id = fmt::format("rwgt_{}", ++last_number_))) {
      }
      if (is_taken(id)) throw InputError("there is a weight '{}' already; choose another --rwgt_name", id);
      ids_.insert(id);
      own.weight = {.id = id,
                    .name = id,
                    .description = fmt::format("{}", fmt::join(lines, "; ")),
                    .group = {{"name", "mg_reweighting"}, {"weight_name_strategy", "includeIdInWeightName"}}};
    }
  }

  const NamedText& card_;
  const NamedText& head_;
  std::string slha_;
  Commands proc_card_;
  StoredProcess process_;
  bool is_changed_ = false;  ///< `process_` lags behind `proc_card_`.
  bool has_new_model_ = false, has_new_process_ = false;
  std::optional<Launch> launch_;
  std::vector<Pending> pending_;
  std::set<std::string> ids_;
  int last_number_ = 0;
  generator::Reweighting task_;
};

}  // namespace

generator::Reweighting read_reweight_card(const NamedText& card, const NamedText& head,
                                          const std::string& model) {
  return ReweightCardReader(card, head, model).read();
}

std::string describe(const generator::ReweightResult& result) {
  std::string text;
  for (const auto& [id, value, error] : result.weights)
    text += fmt::format("  {}: {:.6g} +- {:.2g}\n", id, value, error);
  return text;
}

}  // namespace ampforge::script
