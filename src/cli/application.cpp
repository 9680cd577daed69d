#include "cli/application.hpp"

#include <cerrno>
#include <csignal>
#include <span>

#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "core/error.hpp"
#include "core/version.hpp"

namespace ampforge::cli {
namespace {

/// As a shell would need it typed.
std::string command_line(std::span<char*> words) {
  std::string line = "ampforge";
  for (const std::string_view word : words.subspan(1)) {
    const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
      return std::isalnum(c) != 0 ||
             std::string_view("_-+=.,/:").find(static_cast<char>(c)) != std::string_view::npos;
    });
    line += plain ? " " : " '";
    for (const char c : word) line += c == '\'' ? std::string("'\\''") : std::string(1, c);
    line += plain ? "" : "'";
  }
  return line;
}

int report_failure(std::string_view message, int status) {
  fmt::print(stderr, "ampforge: {}\n", message);
  return status;
}

}  // namespace

int run_application(int argc, char** argv) {
  // A file that grows past its limit is then an error like a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));

  CLI::App app("Physics kernels on CPU vector units and GPUs.", "ampforge");
  app.set_version_flag("--version", std::string(version()));
  app.require_subcommand(1);
  add_generate_command(app, command_line({argv, static_cast<std::size_t>(argc)}));
  add_run_command(app, command_line({argv, static_cast<std::size_t>(argc)}));
  add_reweight_command(app);
  add_me_command(app);
  add_check_command(app);
  add_widths_command(app);
  add_diagrams_command(app);
  add_bench_command(app);
  add_profile_command(app);
  add_export_command(app);
  add_pme_command(app);
  add_pwa_command(app);

  try {
    const std::vector<std::string> words = respell_pwa_flags({argv + 1, argv + argc});
    app.parse(std::vector(words.rbegin(), words.rend()));
    if (std::fflush(stdout) != 0)
      throw RunError("cannot write the results: {}", std::generic_category().message(errno));
    return 0;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return report_failure(fmt::format("{}; see --help", error.what()), 2);
  } catch (const InputError& error) {
    return report_failure(error.what(), 2);
  } catch (const Interrupted& interruption) {
    return report_failure("interrupted; no file was written", 128 + interruption.signal);
  } catch (const std::bad_alloc&) {
    return report_failure("out of memory", 1);
  } catch (const std::exception& error) {
    return report_failure(error.what(), 1);
  }
}

}  // namespace ampforge::cli
