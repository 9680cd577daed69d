#include <algorithm>
#include <cstdlib>
#include <numbers>

#include "core/c_calls.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "dropin/describer.hpp"
#include "dropin/entry_points.h"
#include "dropin/session.hpp"

namespace ampforge::dropin {
namespace {

struct Bridge {
  Session session;
  std::size_t events;
  std::vector<NumberedKernels::Request> requests;
};

template <class Work>
void or_stop(const Work& work) {
  const int status = c_calls::guarded(work);
  if (status == 0) return;
  fmt::print(stderr, "ampforge: {}\n", c_calls::last_error);
  std::exit(status);
}

/// MadEvent works in SubProcesses, in a subprocess's folder, or in a channel's folder within that.
std::filesystem::path find_cards() {
  for (const char* folder : {"../Cards", "../../Cards", "../../../Cards"}) {
    if (exists(std::filesystem::path(folder) / "param_card.dat")) return folder;
  }
  throw InputError(
      "there is no Cards/param_card.dat in the three folders above {}; run inside MadEvent's folder",
      std::filesystem::current_path().string());
}

std::filesystem::path find_subprocess_folder() {
  for (const char* folder : {".", ".."}) {
    if (exists(std::filesystem::path(folder) / "configs.inc")) return std::filesystem::canonical(folder);
  }
  throw InputError("this library takes its numbering from a folder SubProcesses/P*, and {} is not in one",
                   std::filesystem::current_path().string());
}

/// MadEvent weights helicities by the beams' polarisation in its Fortran matrix element, and tells the bridge
/// nothing of it.
void refuse_polarised_beams(const std::filesystem::path& run_card) {
  if (!exists(run_card)) return;
  const std::string text = lowercase(read_text(run_card));
  for (std::string_view line : split_lines(text)) {
    line = line.substr(0, line.find_first_of("!#"));
    const std::size_t sign = line.find('=');
    if (sign == std::string_view::npos) continue;
    const std::string_view name = trim(line.substr(sign + 1));
    if (name.starts_with("polbeam") && parse_number(trim(line.substr(0, sign))).value_or(0) != 0) {
      throw InputError("{}: the bridge knows no {}; set cudacpp_backend to fortran, or use `ampforge run`",
                       run_card.string(), name);
    }
  }
}

Bridge* create_bridge(const char* text, int events, int particles, int components) {
  Description description = Description::read(text);
  if (description.numbering.helicities.empty()) description = placed(description, find_subprocess_folder());
  if (particles != std::ssize(description.masses) || components != 4 || events < 1) {
    throw InputError("the library of '{}' was asked for {} events of {} particles with {} components",
                     description.process, events, particles, components);
  }
  const std::filesystem::path cards = find_cards();
  refuse_polarised_beams(cards / "run_card.dat");
  return new Bridge{{std::move(description), cards / "param_card.dat"}, static_cast<std::size_t>(events)};
}

}  // namespace
}  // namespace ampforge::dropin

void* ampforge_bridge_create(const char* description, int events, int particles, int components) {
  using namespace ampforge::dropin;
  Bridge* bridge = nullptr;
  or_stop([&] { bridge = create_bridge(description, events, particles, components); });
  return bridge;
}

void ampforge_bridge_delete(void* bridge) { delete static_cast<ampforge::dropin::Bridge*>(bridge); }

void ampforge_bridge_evaluate(void* bridge, const double* momenta, const double* g_s,
                              const double* helicity_random, const double* flow_random, const int* diagrams,
                              const int* merging_channels, double* values, int* helicities, int* flows) {
  using namespace ampforge::dropin;
  or_stop([&] {
    auto& [session, events, requests] = *static_cast<Bridge*>(bridge);
    NumberedKernels& kernels = session.kernels();
    const std::size_t width = 4 * session.description().masses.size();
    for (std::size_t first = 0; first < events; first += kernels.capacity()) {
      requests.resize(std::min(kernels.capacity(), events - first));
      for (std::size_t i = first; NumberedKernels::Request & request : requests) {
        request = {g_s[i] * g_s[i] / (4 * std::numbers::pi), helicity_random[i], flow_random[i]};
        if (diagrams != nullptr && diagrams[i] != 0) request.channel = session.channel_of(diagrams[i] - 1);
        if (merging_channels != nullptr) request.flow_channel = merging_channels[i] - 1;
        ++i;
      }
      for (std::size_t i = first;
           const auto& result : kernels.run({momenta + first * width, width, 4, 1}, requests)) {
        const NumberedKernels::Request& request = requests[i - first];
        values[i] = request.channel < 0 ? result.value : result.value * result.share;
        helicities[i] = result.helicity + 1;
        flows[i++] = request.channel < 0 && request.flow_channel < 0 ? 0 : result.flow + 1;
      }
    }
  });
}

void ampforge_bridge_count_helicities(void* bridge, unsigned* possible, unsigned* all) {
  using namespace ampforge::dropin;
  or_stop([&] {
    Session& session = static_cast<Bridge*>(bridge)->session;
    *possible = session.kernels().possible_helicities();
    *all = session.description().numbering.helicities.size();
  });
}
