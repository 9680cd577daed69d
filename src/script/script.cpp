#include "script/script.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "generator/defaults.hpp"
#include "process/subprocesses.hpp"
#include "script/card_text.hpp"
#include "script/dialogue.hpp"
#include "script/display.hpp"
#include "script/launch.hpp"
#include "script/other_programs.hpp"
#include "script/parameters.hpp"

namespace ampforge::script {
namespace {

constexpr int max_import_depth = 16;
constexpr int max_imports = 10'000;

/// Reads commands, and adds what they ask for to the plan.
class Interpreter {
 public:
  explicit Interpreter(Context& context) : context_(context), setup_(context) {}

  /// Puts a script, or the process of a banner and a launch with its cards, before the remaining commands.
  void insert(std::string_view text, const std::string& source, int depth, bool launches = true) {
    const std::optional<std::string> proc_card = banner_block(text, "MG5ProcCard");
    Commands commands =
        split_commands(proc_card ? *proc_card : text, proc_card ? source + " <MG5ProcCard>" : source);
    if (commands.empty()) throw InputError("{} holds no commands; give a MadGraph script", source);
    if (proc_card && launches) {
      for (const std::string& line : {std::string("launch"), as_word(source), std::string("done")})
        commands.push_back({line, source});
    }
    for (Command& command : commands) command.depth = depth;
    script_.insert(script_.begin(), commands.begin(), commands.end());
  }

  void read_all() {
    while (!script_.empty()) {
      const Command command = std::move(script_.front());
      script_.pop_front();
      context_.plan.place = command.place;
      at_place(command.place, [&] { read(command); });
    }
  }

 private:
  void read(const Command& command) {
    const std::string verb = command.keyword();
    if (in_madevent_ && read_in_madevent(command)) return;
    if (setup_.accept(command)) {
      if (verb == "generate" || verb == "import") folder_.clear();
      return;
    }
    if (verb == "import") return import_file(command);
    if (verb == "output") return output(command);
    if (verb == "launch") return launch(command);
    if (verb == "display") return plan_display(context_, setup_, command);
    if (verb == "check") return plan_check(context_, setup_, command);
    if (verb == "compute_widths") return widths(command);
    if (is_one_of(verb, {"exit", "quit", "eof"})) return leave(command);
    if (is_one_of(verb, {"install", "open", "save", "history", "help", "tutorial"}))
      return context_.warn(fmt::format("'{}' does nothing in ampforge", verb));
    // Spare answers are common, and models need no conversion.
    if (!is_one_of(lowercase(command.text), {"0", "done", "y", "yes"}) && verb != "convert") refuse(command);
  }

  /// The commands that follow `launch -i`.
  bool read_in_madevent(const Command& command) {
    const std::string verb = command.keyword();
    if (is_one_of(verb, {"launch", "generate_events", "multi_run"})) {
      Launch launch(context_, command);
      std::vector<std::string>& arguments = launch.arguments;
      if (verb == "multi_run") {
        const double count = arguments.empty() ? 0 : parse_number(arguments[0]).value_or(0);
        if (count < 1 || count > 1e6 || count != std::floor(count))
          throw InputError("write 'multi_run NUMBER [NAME]'");
        launch.samples = static_cast<std::int64_t>(count);
        arguments.erase(arguments.begin());
      }
      if (!arguments.empty()) launch.run_name = arguments[0];
      plan_launch(context_, Folder(context_, folder_), launch, setup_, script_);
    } else if (verb == "print_results") {
      plan_results(context_, Folder(context_, folder_), command);
    } else if (is_one_of(verb, {"pythia", "pythia8", "shower", "delphes", "pgs", "plot", "rivet"})) {
      context_.warn(no_shower);
    } else if (verb == "decay_events") {
      refuse_madspin("'decay_events'");
    } else if (verb == "reweight") {
      plan_reweighting(context_, Folder(context_, folder_), command);
    } else if (is_one_of(verb, {"exit", "quit"})) {
      in_madevent_ = false;
    } else {
      in_madevent_ = !is_one_of(verb, {"import", "generate", "output"});
      return false;
    }
    return true;
  }

  void leave(const Command& command) {
    while (!script_.empty() && script_.front().depth >= command.depth) script_.pop_front();
  }

  void import_file(const Command& command) {
    std::vector<std::string> words = command.words();
    const bool launches = std::erase(words, "--no_launch") == 0;
    if (command.keyword(1).ends_with("_v4"))
      throw InputError("MadGraph 4's formats are not supported; use a UFO model, with 'import model NAME'");
    if (words.size() != (is_one_of(command.keyword(1), {"command", "banner"}) ? 3 : 2))
      throw InputError("write 'import model NAME', 'import command FILE' or 'import banner FILE'");
    if (command.depth == max_import_depth || ++imports_ > max_imports) {
      throw InputError("scripts can import {} others, {} deep; does one import itself?", max_imports,
                       max_import_depth);
    }
    const std::filesystem::path file = expand_path(words.back());
    insert(context_.plan.read(file), file.string(), command.depth + 1, launches);
  }

  [[nodiscard]] std::filesystem::path free_name() {
    for (int number = 0;; ++number) {
      std::string name = fmt::format("PROC_{}_{}", setup_.model().defaults.name, number);
      if (!context_.plan.has(name)) return name;
    }
  }

  void output(const Command& command) {
    std::vector<std::string> words = Command{command.after(1)}.words();
    Existing existing = Existing::set_aside;
    if (std::ranges::count(words, "-f") != 0) existing = Existing::erase;
    if (std::ranges::count(words, "-noclean") != 0) existing = Existing::keep_events;
    // The other options shape MadGraph's code and pictures.
    words.erase(std::ranges::find_if(words, [](const std::string& word) { return word.starts_with('-'); }),
                words.end());
    if (!words.empty() && is_format(words[0])) words.erase(words.begin());
    if (words.size() > 1)
      context_.warn(fmt::format("the folder is '{}'; put a name with spaces in quotes", words[0]));
    const std::vector<process::Definition>& processes = setup_.processes();
    folder_ = words.empty() || words[0] == "auto" ? free_name() : expand_path(words[0]);
    if (!script_.empty() && is_one_of(lowercase(script_.front().text), {"n", "no"})) {
      if (context_.plan.has(folder_))
        throw InputError("{} exists, and the script says not to replace it", folder_.string());
      script_.pop_front();
    }
    const ImportedModel& model = setup_.model();
    if (processes.size() > 1) static_cast<void>(group_subprocesses(model.defaults, processes));
    const generator::Defaults defaults = generator::madgraph_defaults(model.defaults, processes);
    Folder::create(context_, folder_, existing,
                   fmt::format("{}output {}\n", setup_.proc_card(), as_word(folder_.string())),
                   new_run_card(defaults.settings), model.card.text());
    for (const std::string& note : defaults.notes) context_.note("Default: " + note);
    context_.note(fmt::format("Cards in {}", (folder_ / "Cards").string()));
  }

  static bool is_format(const std::string& word) {
    if (is_one_of(word, {"standalone", "standalone_cpp", "standalone_simd", "standalone_gpu",
                         "standalone_cudacpp", "standalone_msP", "standalone_msF", "standalone_rw", "matrix",
                         "matchbox", "matchbox_cpp", "madweight", "pythia8", "aloha"})) {
      throw InputError(
          "'output {}' writes source code; for events write 'output NAME', and for values of a matrix "
          "element use "
          "'ampforge me'",
          word);
    }
    return is_one_of(
        word, {"madevent", "madevent_simd", "madevent_cpp", "madevent_gpu", "madevent_cuda", "madevent_hip"});
  }

  void launch(const Command& command) {
    const Launch launch(context_, command);
    if (launch.arguments.size() > 1) throw InputError("write 'launch [FOLDER] [-n NAME]'");
    if (!launch.arguments.empty()) {
      folder_ = expand_path(launch.arguments[0]);
    } else if (folder_.empty()) {
      if (!setup_.has_processes())
        throw InputError("there is nothing to launch; write 'launch FOLDER', or 'generate' first");
      output({"output"});
    }
    Folder folder(context_, folder_);
    in_madevent_ = launch.opens_shell;
    if (!in_madevent_) plan_launch(context_, std::move(folder), launch, setup_, script_);
  }

  void widths(const Command& command) {
    if (command.after(1).empty()) throw InputError("name the particles, as in 'compute_widths t w+'");
    model::ParamCard card = setup_.model().card;
    if (!compute_widths(context_, command, setup_.model().defaults, setup_.labels(), card))
      context_.note("To keep these widths, add --output=FILE, or put the line after 'launch'");
  }

  [[noreturn]] static void refuse(const Command& command) {
    const std::string verb = command.keyword();
    constexpr std::string_view in_launch = "between 'launch' (without -f) and its closing 'done'";
    if (verb.starts_with('!') || verb == "shell") {
      for (const char* file : {"cuts.f", "setscales.f", "dummy_fct.f"}) {
        if (command.text.find(file) != std::string::npos) refuse_fortran(file);
      }
      throw InputError(
          "ampforge runs no shell commands; run this one yourself, before or after the script. To use a "
          "card, give "
          "its path after 'launch'");
    }
    if (verb == "set") {
      const std::string name = name_and_value(command.after(1)).first;
      throw InputError("'{}' is no option{}; settings of the cards go {}", name,
                       RunCard::knows(name) ? "" : suggestion(name, option_names()), in_launch);
    }
    if (verb == "add" || verb == "customize_model") {
      throw InputError(
          "'{:.60}' is not supported; write 'add process ...' or 'add model ...', or import a model with a "
          "restriction",
          command.text);
    }
    if (is_answer(command)) throw InputError("'{:.60}' can stand only {}", command.text, in_launch);
    const std::vector<std::string> verbs{"import", "define", "generate", "add",   "output",
                                         "launch", "set",    "display",  "check", "compute_widths"};
    throw InputError("unknown command '{:.60}'{}; docs/scripts.md lists the commands", verb,
                     suggestion(verb, verbs));
  }

  Context& context_;
  ProcessSetup setup_;
  Commands script_;
  std::filesystem::path folder_;  ///< That of the last `output` or `launch`, until a new process.
  bool in_madevent_ = false;
  int imports_ = 0;
};

}  // namespace

void run_script(std::string_view text, std::string_view source, const Host& host) {
  Context context{host};
  Interpreter interpreter(context);
  interpreter.insert(text, std::string(source), 0);
  interpreter.read_all();
  context.plan.execute();
}

}  // namespace ampforge::script
