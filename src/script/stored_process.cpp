#include "script/stored_process.hpp"

#include "generator/run_card.hpp"
#include "script/process_setup.hpp"

namespace ampforge::script {

io::HeaderBlock proc_card_of(const model::ParamCard& card, bool complex_mass_scheme,
                             std::string_view processes) {
  std::string text =
      fmt::format("{}import model {}\n", complex_mass_scheme ? "set complex_mass_scheme True\n" : "",
                  as_word(card.location()));
  std::string line(processes);
  std::ranges::replace_if(
      line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  for (bool is_first = true; const Command& command : split_commands(line, "")) {
    const std::string verb = command.keyword();
    if (verb == "define") {
      text += command.text + "\n";
      continue;
    }
    const std::size_t skipped = verb == "generate"                                 ? 1
                                : verb == "add" && command.keyword(1) == "process" ? 2
                                                                                   : 0;
    text += fmt::format("{} {}\n", std::exchange(is_first, false) ? "generate" : "add process",
                        command.after(skipped));
  }
  return {std::string(generator::proc_card_block), text, true};
}

StoredProcess stored_process(Commands proc_card, std::string_view source) {
  for (Command& command : proc_card) {
    const std::vector<std::string> words = command.words();
    if (command.keyword() != "import" || command.keyword(1) != "model" || words.size() < 3) continue;
    const std::filesystem::path place = expand_path(words[2]);
    const std::filesystem::path name = (place.has_filename() ? place : place.parent_path()).filename();
    const std::string unrestricted = name.string().substr(0, name.string().rfind('-'));
    std::error_code unreadable;
    if (!exists(place, unreadable) && !exists(place.parent_path() / unrestricted, unreadable))
      command.text = fmt::format("import model {} {}", as_word(name.string()), command.after(3));
  }
  const Host silent;
  Context context{silent};
  ProcessSetup setup = ProcessSetup::from_commands(context, proc_card, source);
  return {setup.model().card, setup.processes(), setup.options().physics.zerowidth_tchannel};
}

StoredRun stored_run(const generator::Job& job, const std::string& source) {
  if (job.proc_card().empty()) throw InputError("{} does not hold its process; name it", source);
  StoredProcess process = stored_process(split_commands(job.proc_card(), source), source);
  process.card.read(job.param_card, source);
  StoredRun stored{process.card.model()};
  generator::RunRequest& request = stored.request;
  request.processes = std::move(process.processes);
  parse_run_card(job.run_card, source, request.settings);
  request.precision = amplitude::parse_precision(job.precision);
  request.header = job.header;
  request.zerowidth_tchannel = job.zerowidth_tchannel;
  request.flow = job.flow;
  request.adapted = job.adapted;
  return stored;
}

}  // namespace ampforge::script
