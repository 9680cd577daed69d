#pragma once

#include "process/subprocesses.hpp"

namespace ampforge::process {

/// A subprocess that a user has named by its particles.
struct NamedSubprocess {
  struct Term {
    const Recursion* recursion = nullptr;  ///< Its group's.
    std::vector<int> places;               ///< Where each leg of the recursion stands in `legs`.
  };

  std::vector<Leg> legs;    ///< In the user's order.
  std::vector<Term> terms;  ///< The members of the groups that have these particles.
};

/// `text` is as in "u u~ > t t~", with only stable particles, the final ones in any order. Throws InputError.
[[nodiscard]] NamedSubprocess find_subprocess(const model::Model& model, std::span<const Group> groups,
                                              std::string_view text);

/// A member's stable legs in the order of the process string.
[[nodiscard]] std::vector<Leg> written_legs(const Group& group, const Subprocess& member);

}  // namespace ampforge::process
