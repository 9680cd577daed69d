#include "script/options.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "script/commands.hpp"

namespace ampforge::script {
namespace {

constexpr std::string_view active_options =
    "complex_mass_scheme zerowidth_tchannel gauge default_unset_couplings ignore_six_quark_processes nb_core "
    "ewscheme";

/// They steer loop calculations, MadEvent's integration, its jobs, or other programs.
constexpr std::string_view inert_options =
    "loop_optimized_output loop_color_flows low_mem_multicore_nlo_generation nlo_mixed_expansion olp "
    "include_lepton_initiated_processes golem samurai ninja collier pjfry pineappl applgrid amcfast emela "
    "fastjet "
    "group_subprocesses max_npoint_for_channel max_t_for_channel apply_flavor_grouping "
    "run_mode cluster_type cluster_queue cluster_size cluster_walltime cluster_status_update "
    "cluster_temp_path "
    "cluster_local_path cluster_nb_retry cluster_retry_wait cluster_memory cluster_time cluster_requirement "
    "fortran_compiler cpp_compiler f2py_compiler f2py_compiler_py2 f2py_compiler_py3 output_dependencies "
    "lhapdf lhapdf_py2 lhapdf_py3 stdout_level timeout web_browser eps_viewer text_editor auto_update "
    "automatic_html_opening notification_center crash_on_error auto_convert_model acknowledged_v3.1_syntax";

bool truth_of(std::string_view name, const std::string& value) {
  if (is_one_of(value, {"true", ".true.", "t", "1", "on"})) return true;
  if (is_one_of(value, {"false", ".false.", "f", "0", "off"})) return false;
  throw InputError("{} is True or False, not '{}'", name, value);
}

int count_of(std::string_view name, const std::string& value) {
  const double number = parse_number(value).value_or(-1);
  if (number < 0 || number > 4096 || number != std::floor(number))
    throw InputError("{} is a whole number from 0 to 4096, not '{}'", name, value);
  return static_cast<int>(number);
}

}  // namespace

const std::vector<std::string>& option_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (const std::string_view list : {active_options, inert_options}) {
      for (const std::string_view name : split_words(list)) all.emplace_back(name);
    }
    return all;
  }();
  return names;
}

bool is_option(std::string_view name) {
  return name.ends_with("_path") || std::ranges::count(option_names(), name) != 0;
}

void Options::set(std::string_view name, std::string_view value) {
  const std::string word = lowercase(value);
  const bool reset = word == "default";
  const Physics defaults;
  if (name == "complex_mass_scheme") {
    physics.complex_mass_scheme = !reset && (word.empty() || truth_of(name, word));
  } else if (name == "zerowidth_tchannel") {
    physics.zerowidth_tchannel = reset || truth_of(name, word);
  } else if (name == "gauge") {
    if (!reset && !is_one_of(word, {"unitary", "feynman", "axial", "fd"}))
      throw InputError("the gauge is unitary, Feynman or axial, not '{}'", value);
    physics.gauge = reset ? defaults.gauge : word;
  } else if (name == "default_unset_couplings") {
    physics.default_unset_couplings = reset ? defaults.default_unset_couplings : count_of(name, word);
  } else if (name == "ignore_six_quark_processes") {
    if (word.empty()) throw InputError("{} takes False or a label, such as p", name);
    physics.ignore_six_quark_processes = reset || word == "false" ? "" : word;
  } else if (name == "nb_core") {
    nb_core = reset || word == "none" ? 0 : count_of(name, word);
  } else if (name == "ewscheme") {
    throw InputError(
        "EWscheme changes a model's inputs, which ampforge does not do; import a model that has the inputs "
        "you "
        "want, or set aEWM1, Gf and MZ so that they give your MW");
  }
}

std::string Options::describe() const {
  const auto truth = [](bool value) { return value ? "True" : "False"; };
  return fmt::format(
      "complex_mass_scheme = {}\nzerowidth_tchannel = {}\ngauge = {}\ndefault_unset_couplings = {}\n"
      "ignore_six_quark_processes = {}\nnb_core = {}\n",
      truth(physics.complex_mass_scheme), truth(physics.zerowidth_tchannel), physics.gauge,
      physics.default_unset_couplings,
      physics.ignore_six_quark_processes.empty() ? "False" : physics.ignore_six_quark_processes,
      nb_core == 0 ? "None" : std::to_string(nb_core));
}

}  // namespace ampforge::script
