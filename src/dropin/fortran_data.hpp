#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ampforge::dropin {

/// The integer and logical DATA statements of a fixed-form Fortran file, as MadGraph writes them: one list
/// for each statement, as in `DATA (IDUP(I,2,1),I=1,3)/21,6,-6/`.
class FortranData {
 public:
  using Numbers = std::vector<int>;

  /// Throws InputError.
  explicit FortranData(std::filesystem::path path);

  /// The list with this name, in lower case, and these literal indices: {2, 1} above. True is 1. Null if
  /// there is none.
  [[nodiscard]] const Numbers* find(const std::string& name, const Numbers& indices) const;
  /// Throws InputError if there is none, or if it has another size.
  [[nodiscard]] const Numbers& at(const std::string& name, const Numbers& indices, std::size_t size) const;
  /// The value of a PARAMETER. Throws InputError.
  [[nodiscard]] int parameter(const std::string& name) const;

 private:
  void read_statement(const std::string& statement);

  std::filesystem::path path_;
  std::map<std::pair<std::string, Numbers>, Numbers> lists_;
};

}  // namespace ampforge::dropin
