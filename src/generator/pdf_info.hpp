#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ampforge::generator {

/// The `Key: value` entries of LHAPDF's .info files and member headers. Faults throw InputError.
class PdfInfo {
 public:
  /// Adds the entries of `text`, which replace earlier ones. Messages call it `source`.
  void read(std::string_view text, const std::string& source);

  [[nodiscard]] bool has(const std::string& key) const { return entries_.contains(key); }
  /// In lower case.
  [[nodiscard]] std::string word(const std::string& key, std::string_view otherwise) const;
  [[nodiscard]] double number(const std::string& key) const;
  [[nodiscard]] double number(const std::string& key, double otherwise) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& key) const;
  /// The file that holds the key, or else the first file read.
  [[nodiscard]] const std::string& source(const std::string& key) const;

 private:
  struct Entry {
    std::string value, source;
  };
  std::map<std::string, Entry> entries_;
  std::string first_source_;
};

/// Appends the numbers between white space. Throws InputError, naming `source`, for any other word.
void append_numbers(std::string_view text, std::string_view source, std::vector<double>& numbers);

}  // namespace ampforge::generator
