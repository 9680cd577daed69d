#include "pwa/generate/event_files.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/hddm_writer.hpp"
#include "io/root/tree_writer.hpp"
#include "pwa/samples/tree_layouts.hpp"

namespace ampforge::pwa {
namespace {

class RootFile final : public EventFile {
 public:
  RootFile(const std::string& path, std::size_t particles, const FileOptions& options)
      : writer_(path, options.is_fsroot ? "nt" : "kin",
                options.is_fsroot ? fsroot_shapes(particles) : kin_shapes(particles)) {}

  void write(const Events& events) override {
    const std::vector<double> counts(events.size(), static_cast<double>(events.particles() - 1));
    std::vector<const double*> columns;
    for (const std::size_t column : columns_)
      columns.push_back(column == count_column ? counts.data() : events.columns[column].data());
    writer_.append(events.size(), columns);
  }

  void commit() override { writer_.commit(); }

 private:
  static constexpr std::size_t count_column = SIZE_MAX;

  std::vector<io::root::BranchShape> kin_shapes(std::size_t particles) {
    std::vector<io::root::BranchShape> shapes{{kin_count_branch, io::root::int32}};
    columns_ = {count_column};
    for (std::size_t component = 0; component < 4; ++component) {
      shapes.push_back({kin_final_branches[component], io::root::float32, static_cast<int>(particles) - 1,
                        kin_count_branch});
      for (std::size_t particle = 1; particle < particles; ++particle)
        columns_.push_back(4 * particle + component);
    }
    for (const char* name : kin_beam_branches) shapes.push_back({name, io::root::float32});
    shapes.push_back({"Weight", io::root::float32});
    columns_.insert(columns_.end(), {0, 1, 2, 3, 4 * particles});
    return shapes;
  }

  std::vector<io::root::BranchShape> fsroot_shapes(std::size_t particles) {
    std::vector<io::root::BranchShape> shapes;
    for (std::size_t column = 0; column <= 4 * particles; ++column) {
      shapes.push_back({column < 4 * particles ? fsroot_branch(column / 4, column % 4) : "weight"});
      columns_.push_back(column);
    }
    return shapes;
  }

  std::vector<std::size_t> columns_;  ///< Of Events, in the order of the branches' values.
  io::root::TreeWriter writer_;
};

class HddmFile final : public EventFile {
 public:
  HddmFile(const std::string& path, const Production& production, int run) : writer_(path, run) {
    std::vector<Species> all = production.particles;
    all.insert(all.begin() + 1, production.target);
    for (const Species& one : all)
      particles_.push_back({one.geant_code, one.pdg, one.charge, one.mass, {one.mass}});
  }

  void write(const Events& events) override {
    for (std::size_t event = 0; event < events.size(); ++event) {
      for (std::size_t column = 0; column < 4 * events.particles(); ++column) {
        particles_[column < 4 ? 0 : column / 4 + 1].momentum[column % 4] = events.columns[column][event];
      }
      writer_.write(particles_, events.weights()[event]);
    }
  }

  void commit() override { writer_.commit(); }

 private:
  io::HddmWriter writer_;
  std::vector<io::HddmParticle> particles_;
};

class TextFile final : public EventFile {
 public:
  /// GlueX's ASCII format if there are `particles`, and else one event a line.
  TextFile(const std::string& path, std::vector<Species> particles)
      : file_(path), particles_(std::move(particles)) {}

  void write(const Events& events) override {
    std::string text;
    const auto out = std::back_inserter(text);
    for (std::size_t event = 0; event < events.size(); ++event) {
      const auto value = [&](std::size_t column) { return events.columns[column][event]; };
      if (particles_.empty()) {
        for (std::size_t column = 0; column < 4 * events.particles(); ++column)
          fmt::format_to(out, "{} ", value(column));
        text.back() = '\n';
        continue;
      }
      fmt::format_to(out, "9000 {} {}\n", ++written_, particles_.size() - 1);
      for (std::size_t i = 1; i < particles_.size(); ++i) {
        fmt::format_to(out, "{} {} {}\n   {} {} {} {} {}\n", i, particles_[i].geant_code, particles_[i].mass,
                       particles_[i].charge, value(4 * i + 1), value(4 * i + 2), value(4 * i + 3),
                       value(4 * i));
      }
    }
    file_.write(text);
  }

  void commit() override { file_.commit(); }

 private:
  WholeFile file_;
  std::vector<Species> particles_;
  std::uint64_t written_ = 0;
};

}  // namespace

std::unique_ptr<EventFile> create_event_file(const std::string& path, const Production& production,
                                             const FileOptions& options) {
  const std::string extension = lowercase(std::filesystem::path(path).extension().string());
  if (extension == ".root" || path == "/dev/null")
    return std::make_unique<RootFile>(path, production.particles.size(), options);
  if (extension != ".hddm" && extension != ".ascii" && extension != ".momenta") {
    throw InputError("{}: the name must end in .root, .hddm, .ascii or .momenta", path);
  }
  if (options.is_weighted && extension != ".hddm")
    throw InputError("{}: this format has no weights; write .root or .hddm", path);
  if (extension == ".momenta") return std::make_unique<TextFile>(path, std::vector<Species>{});
  for (const Species& species : production.particles) {
    if (species.geant_code == 0)
      throw InputError("{}: this format needs each particle's name, not its mass alone", path);
  }
  if (extension == ".hddm") return std::make_unique<HddmFile>(path, production, options.run);
  return std::make_unique<TextFile>(path, production.particles);
}

}  // namespace ampforge::pwa
