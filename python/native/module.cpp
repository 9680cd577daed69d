#include "arrays.hpp"
#include "core/error.hpp"
#include "core/version.hpp"

NB_MODULE(core, module) {
  using namespace ampforge;
  // Other libraries, such as OpenMM, keep objects beyond the end of the interpreter.
  nanobind::set_leak_warnings(false);
  const nanobind::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nanobind::exception<RunError> run_error(module, "RunError", PyExc_RuntimeError);
  module.attr("version") = std::string(version());
  python::bind_matrix_elements(module);
  python::bind_runs(module);
  python::bind_partial_waves(module);
  python::bind_ewald(module);
}
