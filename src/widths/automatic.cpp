#include "widths/automatic.hpp"

#include "core/error.hpp"

namespace ampforge::widths {

void fill_automatic(model::ParamCard& card) {
  for (const model::ParamCard::Entry& entry : card.entries()) {
    if (entry.open == "auto")
      throw InputError("automatic widths are not supported; give {} in GeV", entry.name);
  }
}

model::Model load_model(model::ParamCard card) {
  fill_automatic(card);
  return card.model();
}

}  // namespace ampforge::widths
