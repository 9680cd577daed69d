#include "script/launch.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "script/dialogue.hpp"
#include "script/other_programs.hpp"
#include "script/parameters.hpp"
#include "script/runs.hpp"

namespace ampforge::script {
namespace {

void check_name(std::string_view what, std::string_view name) {
  if (name.starts_with('.') || name.find('/') != std::string_view::npos || name.size() > 100)
    throw InputError("'{:.100}' cannot be {}: use up to 100 characters, with no '/' and no leading '.'", name,
                     what);
}

std::string run_tag(const generator::Settings& settings) {
  const auto given = settings.given.find("run_tag");
  if (given == settings.given.end()) return "tag_1";
  std::string tag = given->second.value;
  std::erase_if(tag, [](char c) { return c == '\'' || c == '"'; });
  check_name("a run_tag", tag);
  return tag;
}

void warn_of_late_options(Context& context, const Options::Physics& script, const Options::Physics& folder) {
  const auto compare = [&](std::string_view name, bool Options::Physics::*option) {
    if (script.*option == Options::Physics{}.*option || script.*option == folder.*option) return;
    context.warn(fmt::format("this folder was written before {} was set, and keeps its own value", name));
  };
  compare("complex_mass_scheme", &Options::Physics::complex_mass_scheme);
  compare("zerowidth_tchannel", &Options::Physics::zerowidth_tchannel);
}

void keep_earlier(Context& context, const std::filesystem::path& path) {
  if (!context.plan.has_file(path) && context.plan.list(path).empty()) return;
  context.note(fmt::format("The earlier {} is kept as {}", path.string(),
                           context.plan.set_aside(path).filename().string()));
}

/// As in MadGraph, computed widths replace `auto` and a seed serves once.
void save_cards(Context& context, const Folder& folder, const model::ParamCard& defaults, Cards cards) {
  Plan& plan = context.plan;
  cards.run.set("iseed", "0", plan.place);
  if (cards.run.text() != plan.read(folder.card("run_card")))
    plan.write(folder.card("run_card"), cards.run.text());
  model::ParamCard stored = defaults;
  stored.read(plan.read(folder.card("param_card")), folder.card("param_card").string());
  if (cards.param.text() != stored.text()) plan.write(folder.card("param_card"), cards.param.text());
}

}  // namespace

Launch::Launch(Context& context, const Command& command) {
  const std::vector<std::string> words = command.words();
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    const bool is_long = word.starts_with("--");
    const std::string option = word.substr(0, is_long ? word.find('=') : 2);
    const auto value = [&] {
      if (word.size() > option.size())
        return word.substr(option.size() + (word[option.size()] == '=' ? 1 : 0));
      if (++i == words.size()) throw InputError("{} needs a value", option);
      return words[i];
    };
    if (!word.starts_with('-')) {
      arguments.push_back(word);
    } else if (is_one_of(option, {"-n", "--name"}) && word != "-nojpeg") {
      run_name = value();
    } else if (is_one_of(word, {"-f", "--force"})) {
      asks_nothing = true;
    } else if (is_one_of(word, {"-i", "--interactive"})) {
      opens_shell = true;
    } else if (is_one_of(word, {"-M", "--madspin"})) {
      refuse_madspin(word);
    } else if (is_one_of(word, {"-R", "--reweight"})) {
      reweights = true;
    } else if (is_one_of(option, {"-s", "--laststep"})) {
      if (!is_one_of(value(), {"parton", "auto"})) context.warn(no_shower);
    } else if (!is_one_of(word, {"-m", "--multicore", "-c", "--cluster", "-p", "--parton", "-nojpeg"}) &&
               option != "--nb_core") {
      throw InputError("{} has no option {}; it has -n NAME, -f and -i", words[0], word);
    }
  }
}

void plan_launch(Context& context, Folder folder, const Launch& launch, ProcessSetup& setup,
                 Commands& script) {
  Plan& plan = context.plan;
  ProcessSetup stored = ProcessSetup::from_card(context, folder.card("proc_card_mg5"));
  warn_of_late_options(context, setup.options().physics, stored.options().physics);
  Commands no_answers;
  Cards cards = answer_questions(context, folder, stored, setup, launch.asks_nothing ? no_answers : script);

  if (launch.reweights && !cards.reweight) cards.reweight = reweight_card_of(context, folder);

  const Scan scan(cards.param);
  if (scan.entries.empty()) context.print(fill_widths(cards.param));
  generator::RunRequest request = context.host.request;
  request.processes = stored.processes();
  request.settings = cards.run.settings();
  assign_setting(
      "nevents",
      fmt::format("{}", static_cast<double>(request.settings.nevents) * static_cast<double>(launch.samples)),
      plan.place, request.settings);
  request.zerowidth_tchannel = stored.options().physics.zerowidth_tchannel;
  request.header = {{std::string(generator::proc_card_block), plan.read(folder.card("proc_card_mg5")), true}};
  const auto runs = std::make_shared<Runs>(
      Runs{folder.events(), run_tag(request.settings), request, cards.param, scan, setup.options().nb_core});
  runs->reweight_card = cards.reweight;
  runs->check();

  std::string name = launch.run_name.empty() ? folder.next_run() : launch.run_name;
  check_name("the name of a run", name);
  for (std::size_t point = 0; point < scan.points; ++point, name = next_scan_run(name)) {
    runs->points.push_back({name, folder.take_seed(point == 0 ? request.settings.iseed : 0)});
    keep_earlier(context, folder.events() / name);
    if (request.settings.gridpack) keep_earlier(context, runs->gridpack(point));
    // A later launch may name this run's banner for its cards.
    plan.expect(runs->banner(point), point != 0
                                         ? ""
                                         : fmt::format("<MGRunCard>\n{}</MGRunCard>\n<slha>\n{}</slha>\n",
                                                       cards.run.text(), cards.param.text()));
  }
  if (!scan.entries.empty()) {
    keep_earlier(context, runs->table());
    plan.expect(runs->table(), "");
  }
  save_cards(context, folder, stored.model().card, std::move(cards));
  folder.save_seed();
  plan.add([runs, &host = context.host] { runs->carry_out(host); });
}

void plan_reweighting(Context& context, const Folder& folder, const Command& command) {
  const std::vector<std::string> words = command.words();
  const std::filesystem::path run = folder.events() / (words.size() > 1 ? words[1] : "");
  if (words.size() < 2 || !context.plan.has(run))
    throw InputError("write 'reweight RUN', with a run in {}", folder.events().string());
  context.plan.add([run, card = reweight_card_of(context, folder), &host = context.host] {
    reweight_in_place(run / event_file_name, card, host);
  });
}

void plan_results(Context& context, const Folder& folder, const Command& command) {
  std::string only;
  std::filesystem::path file;
  bool appends = false;
  for (const std::string& word : Command{command.after(1)}.words()) {
    const auto [name, value] = name_and_value(word);
    if (name == "--path") file = expand_path(value);
    if (name == "--mode") appends = value == "a";
    if (!word.starts_with('-') && only.empty()) only = word;
  }
  if (!only.empty() && !context.plan.has(folder.events() / only))
    throw InputError("{} has no run {}", folder.path().string(), only);
  if (!file.empty()) context.plan.expect(file, "");
  context.plan.add([only, file, appends, events = folder.events(), &host = context.host] {
    const std::string results = stored_results(events, only);
    if (file.empty()) return host.print(results);
    write_file(file, (appends && exists(file) ? read_text(file) : "") + results);
  });
}

}  // namespace ampforge::script
