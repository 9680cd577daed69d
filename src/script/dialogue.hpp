#pragma once

#include "script/folder.hpp"
#include "script/process_setup.hpp"
#include "script/reweight_card.hpp"
#include "script/run_card.hpp"

namespace ampforge::script {

struct Cards {
  RunCard run;
  model::ParamCard param;
  std::optional<NamedText> reweight;  ///< If that is switched on.
};

/// A folder's cards after the answers to MadGraph's two questions: which programs to run, and what to change
/// in the cards. Takes the answers from the front of `script`, up to the first line that is none. `stored` is
/// the folder's setup; the script's own gets the options among the answers.
[[nodiscard]] Cards answer_questions(Context& context, const Folder& folder, ProcessSetup& stored,
                                     ProcessSetup& setup, Commands& script);

/// The folder's own. Throws InputError if it has none.
[[nodiscard]] NamedText reweight_card_of(Context& context, const Folder& folder);

/// Whether a line makes sense only as such an answer.
[[nodiscard]] bool is_answer(const Command& command);

}  // namespace ampforge::script
