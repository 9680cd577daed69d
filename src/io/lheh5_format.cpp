#include "io/lheh5_format.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/hdf5_file.hpp"
#include "io/lhe_format.hpp"

namespace ampforge::io {
namespace {

constexpr std::size_t lheh5_event_columns = 10;  // Before the further weights.
constexpr std::size_t lheh5_particle_columns = 13;

/// The readers fetch this many rows of particles for each event, so shorter events are padded with zeros.
std::size_t rows_per_event(const RunInfo& run) {
  return std::ranges::max(run.processes, {}, &RunInfo::Process::most_particles).most_particles;
}

std::vector<std::string> column_names(std::string_view words) {
  const std::vector<std::string_view> names = split_words(words);
  return {names.begin(), names.end()};
}

template <class... Values>
std::array<double, sizeof...(Values)> row_of(Values... values) {
  return {static_cast<double>(values)...};
}

/// A piece holds its events' rows, and then their particles'.
class Lheh5File : public EventFile {
 public:
  explicit Lheh5File(const std::filesystem::path& path) : file_(path) {}

  void begin(std::span<const HeaderBlock> header, const RunInfo& run) override {
    file_.add_integers("version", std::array{2, 0, 1});
    const auto& [first, second] = run.beams;
    const Hdf5File::Table init =
        file_.add_table("init", std::nullopt,
                        column_names("beamA beamB energyA energyB PDFgroupA PDFgroupB PDFsetA PDFsetB "
                                     "weightingStrategy numProcesses"));
    file_.write_rows(init, 0, 1,
                     row_of(first.pdg, second.pdg, first.energy, second.energy, 0, 0, first.lhaid,
                            second.lhaid, run.weighting, run.processes.size())
                         .data());
    const Hdf5File::Table processes = file_.add_table(
        "procInfo", run.processes.size(), column_names("procId npLO npNLO xSection error unitWeight"));
    for (std::size_t row = 0; row < run.processes.size(); ++row) {
      const RunInfo::Process& own = run.processes[row];
      file_.write_rows(
          processes, row, 1,
          row_of(row + 1, own.most_particles, -1, own.cross_section, own.error, own.max_weight).data());
    }

    std::vector<std::string> columns =
        column_names("pid nparticles start trials scale fscale rscale aqed aqcd NOMINAL");
    std::vector<WeightInfo> weights = run.weights;
    for (WeightInfo& weight : weights) columns.push_back(weight.id = weight.name);
    file_.add_text("xml/header", lhe_header(header, weights));
    expected_ = run.events;
    width_ = columns.size();
    stride_ = rows_per_event(run);
    events_ = file_.add_table("events", run.events, columns);
    particles_ =
        file_.add_table("particles", run.events * stride_,
                        column_names("id status mother1 mother2 color1 color2 px py pz e m lifetime spin"));
  }

  void append(std::string_view piece) override {
    const std::size_t count = piece.size() / sizeof(double) / (width_ + stride_ * lheh5_particle_columns);
    file_.write_rows(events_, written_, count, piece.data());
    file_.write_rows(particles_, written_ * stride_, count * stride_,
                     piece.data() + count * width_ * sizeof(double));
    written_ += count;
  }

  void commit() override {
    AMPFORGE_EXPECT(written_ == expected_);
    file_.commit();
  }

 private:
  Hdf5File file_;
  Hdf5File::Table events_ = -1, particles_ = -1;
  std::size_t width_ = 0, stride_ = 0;
  std::uint64_t written_ = 0, expected_ = 0;
};

class Lheh5Format : public EventFormat {
 public:
  [[nodiscard]] std::unique_ptr<EventFile> create(const std::filesystem::path& path) const override {
    return std::make_unique<Lheh5File>(path);
  }

  [[nodiscard]] std::string encode(const RunInfo& run, std::span<const Event> events,
                                   std::uint64_t first) const override {
    const std::size_t stride = rows_per_event(run);
    std::string bytes;
    bytes.reserve(events.size() * sizeof(double) *
                  (lheh5_event_columns + run.weights.size() + stride * lheh5_particle_columns));
    const auto add = [&](std::span<const double> row) {
      bytes.append(reinterpret_cast<const char*>(row.data()), row.size_bytes());
    };
    for (const Event& event : events) {
      AMPFORGE_EXPECT(event.particles.size() <= stride && event.weights.size() == run.weights.size());
      // The readers take the process for the number of its row.
      const auto process = std::ranges::find(run.processes, event.process, &RunInfo::Process::id);
      add(row_of(process - run.processes.begin() + 1, event.particles.size(), stride * first++, 1,
                 event.scale, event.scale, event.renormalisation_scale, event.alpha_qed, event.alpha_s,
                 event.weight));
      add(event.weights);
    }
    for (const Event& event : events) {
      for (const EventParticle& p : event.particles) {
        add(row_of(p.pdg, p.status, p.mothers[0], p.mothers[1], p.colour[0], p.colour[1], p.momentum[1],
                   p.momentum[2], p.momentum[3], p.momentum[0], p.mass, p.lifetime, p.helicity));
      }
      bytes.append((stride - event.particles.size()) * lheh5_particle_columns * sizeof(double), '\0');
    }
    return bytes;
  }
};

}  // namespace

std::unique_ptr<const EventFormat> lheh5_format() { return std::make_unique<Lheh5Format>(); }

}  // namespace ampforge::io
