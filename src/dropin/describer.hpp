#pragma once

#include <memory>

#include "dropin/madevent_folder.hpp"
#include "interop/evaluator.hpp"

namespace ampforge::dropin {

/// What the user asks of a drop-in. With a MadEvent folder, an empty process or model stands for the
/// folder's.
struct Wishes {
  std::string process;
  std::string model;
  std::string subprocess;
  std::filesystem::path param_card;
  bool complex_mass_scheme = false;
  bool zero_width_t_channel = false;
  std::string device;
};

struct Described {
  Description description;
  std::vector<int> pdg_codes;
};

/// Describes subprocesses of one model. All functions throw InputError.
class Describer {
 public:
  /// `folder` may be null.
  Describer(Wishes wishes, const MadEventFolder* folder);

  [[nodiscard]] const model::Model& model() const { return *model_; }
  /// The process wished for, in ampforge's own numbering.
  [[nodiscard]] Described alone() const;
  /// In the numbering of this folder.
  [[nodiscard]] Described within(const MadEventSubprocess& folder) const;
  /// Without a numbering, for a bridge that does not yet know its folder.
  [[nodiscard]] Description unplaced() const;

 private:
  [[nodiscard]] std::string particle_names(const MadEventSubprocess& folder) const;

  Wishes wishes_;
  Description common_;
  std::shared_ptr<const model::Model> model_;
};

/// Completes an `unplaced` description in the subprocess's folder where MadEvent runs.
[[nodiscard]] Description placed(const Description& unplaced, const std::filesystem::path& subprocess_folder);

}  // namespace ampforge::dropin
