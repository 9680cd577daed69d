#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "model/param_card.hpp"

namespace ampforge::model {

using testing::AllOf;
using testing::HasSubstr;

/// A temporary folder that is removed with its contents.
class Scratch {
 public:
  Scratch() {
    std::string pattern = std::filesystem::temp_directory_path() / "ampforge-model-XXXXXX";
    AMPFORGE_EXPECT(mkdtemp(pattern.data()) != nullptr);
    path_ = pattern;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  void append(const std::string& file, const std::string& text) const {
    create_directories((path_ / file).parent_path());
    std::ofstream(path_ / file, std::ios::binary | std::ios::app) << text;
  }

 private:
  std::filesystem::path path_;
};

inline Model load_with_card(const std::string& name, const std::string& card) {
  const Scratch scratch;
  scratch.append("card.dat", card);
  return load_model(name, scratch.path() / "card.dat");
}

/// The message of the InputError that `action` throws.
template <class Action>
std::string refusal(const Action& action) {
  try {
    static_cast<void>(action());
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

inline const Particle& particle(const Model& model, std::string_view name) {
  return model.particles.at(model.find_particle(name).value());
}

inline double mass(const Model& model, std::string_view name) {
  return model.value(particle(model, name).mass);
}

inline const Vertex& vertex(const Model& model, const std::string& name) {
  return model.vertices.at(std::ranges::find(model.vertices, name, &Vertex::name) - model.vertices.begin());
}

inline bool has_vertex(const Model& model, const std::string& name) {
  return std::ranges::count(model.vertices, name, &Vertex::name) != 0;
}

inline const Coupling& coupling(const Model& model, const std::string& vertex_name, int term = 0) {
  return model.couplings.at(vertex(model, vertex_name).terms.at(term).coupling);
}

}  // namespace ampforge::model
