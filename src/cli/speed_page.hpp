#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace ampforge::cli {

/// A self-contained HTML page of matrix-element rates, from our JSON and cudacpp's. Unknown keys are ignored.
class SpeedPage {
 public:
  /// Throws InputError if the file is no JSON or holds no rate.
  void add_file(const std::string& path);
  /// One measurement, or an array of them. Returns how many had a rate.
  int add(const nlohmann::ordered_json& entry, const std::string& source);

  [[nodiscard]] std::string html() const;

 private:
  struct Bar {
    std::string label;
    double rate = 0;
    bool ours = true;
    std::string note;
  };
  using Charts = std::vector<std::pair<std::string, std::vector<Bar>>>;

  static std::vector<Bar>& chart(Charts& charts, const std::string& title);
  static std::string draw(const Charts& charts);

  Charts processes_, sweeps_;
};

}  // namespace ampforge::cli
