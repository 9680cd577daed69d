#pragma once

#include "script/folder.hpp"
#include "script/process_setup.hpp"
#include "script/run_card.hpp"

namespace ampforge::script {

struct Cards {
  RunCard run;
  model::ParamCard param;
};

/// A folder's cards after the answers to MadGraph's two questions: which programs to run, and what to change
/// in the cards. Takes the answers from the front of `script`, up to the first line that is none. `stored` is
/// the folder's setup; the script's own gets the options among the answers.
[[nodiscard]] Cards answer_questions(Context& context, const Folder& folder, ProcessSetup& stored,
                                     ProcessSetup& setup, Commands& script);

/// Whether a line makes sense only as such an answer.
[[nodiscard]] bool is_answer(const Command& command);

}  // namespace ampforge::script
