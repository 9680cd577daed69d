#pragma once

#include <optional>

#include "dropin/numbered_kernels.hpp"
#include "interop/editable_model.hpp"

namespace ampforge::dropin {

/// What a client's handle stands for: an exported subprocess with a param card. It serves one thread. Kernels
/// are made when they are first needed.
class Session {
 public:
  /// An empty path leaves the model's defaults. Throws InputError.
  Session(Description description, const std::filesystem::path& param_card);

  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] const interop::EditableModel& model() const { return model_; }
  void set_parameter(std::string_view name, double value);

  [[nodiscard]] const interop::Evaluator& evaluator();
  [[nodiscard]] NumberedKernels& kernels();

  /// The index into Numbering::channels of a diagram, from 0. Throws InputError if that is no channel.
  [[nodiscard]] int channel_of(int diagram) const;

 private:
  Description description_;
  std::vector<int> channels_;  ///< By diagram; -1 for none.
  interop::EditableModel model_;
  std::optional<interop::Evaluator> evaluator_;
  std::optional<NumberedKernels> kernels_;
};

}  // namespace ampforge::dropin
