#include "interop/editable_model.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "widths/automatic.hpp"

namespace ampforge::interop {

EditableModel::EditableModel(const std::string& name, const std::filesystem::path& param_card,
                             bool complex_mass_scheme)
    : card_(name.empty() ? "sm" : name, {.complex_mass_scheme = complex_mass_scheme}) {
  if (!param_card.empty()) card_.read_file(param_card);
}

void EditableModel::set(std::string_view what, std::string_view value) {
  const std::lock_guard lock(mutex_);
  card_.set(what, value);
  model_.reset();
}

std::shared_ptr<const model::Model> EditableModel::current() const {
  const std::lock_guard lock(mutex_);
  if (!model_) model_ = std::make_shared<const model::Model>(widths::load_model(card_));
  return model_;
}

std::complex<double> EditableModel::parameter(std::string_view name) const {
  const std::shared_ptr<const model::Model> model = current();
  std::vector<std::string> names;
  for (const model::Parameter& parameter : model->parameters) {
    if (lowercase(parameter.name) == lowercase(name)) return parameter.value;
    names.push_back(parameter.name);
  }
  throw InputError("the model {} has no parameter '{}'{}", model->name, name, suggestion(name, names));
}

}  // namespace ampforge::interop
