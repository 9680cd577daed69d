#include "generator/event_records.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "device/threads.hpp"

namespace ampforge::generator {
namespace {

constexpr int first_colour_tag = 500;

/// One row of a workspace after Integrand::regenerate.
class Recorder {
 public:
  Recorder(const model::Model& model, const Integrand& integrand, Workspace& workspace, std::size_t row)
      : model_(model),
        integrand_(integrand),
        workspace_(workspace),
        row_(row),
        member_(integrand.members()[index(workspace.trials, Workspace::member)]) {}

  io::Event record(double weight) {
    const int legs = static_cast<int>(member_.particles.size());
    const int incoming = integrand_.recursion().incoming();
    if (!(value(workspace_.matrix_elements, amplitude::Columns::value) > 0)) {
      throw RunError("an accepted event of '{}' has no helicity with a finite weight",
                     describe(model_, integrand_.recursion().legs));
    }
    const auto& helicities =
        integrand_.selection().helicities[index(workspace_.matrix_elements, amplitude::Columns::helicity)];
    const auto& tags =
        integrand_.selection().flows[index(workspace_.matrix_elements, amplitude::Columns::flow)];
    const std::vector<int> positions = shuffled_positions(incoming);

    io::Event event{integrand_.process(),
                    weight,
                    value(workspace_.trials, Workspace::scale),
                    model_.alpha_qed,
                    value(workspace_.points, amplitude::Columns{legs}.alpha_s()),
                    std::vector<io::EventParticle>(legs)};
    for (int leg = 0; leg < legs; ++leg) {
      const model::Particle& particle = model_.particles[member_.particles[leg]];
      const auto tag = [&](int which) {
        return tags[leg][which] == 0 ? 0 : first_colour_tag + tags[leg][which];
      };
      event.particles[positions[leg]] = {particle.pdg,
                                         leg < incoming ? -1 : 1,
                                         leg < incoming ? std::array{0, 0} : std::array{1, incoming},
                                         {tag(0), tag(1)},
                                         laboratory_momentum(leg, std::abs(model_.value(particle.mass))),
                                         std::abs(model_.value(particle.mass)),
                                         helicities[leg]};
    }
    return event;
  }

 private:
  [[nodiscard]] double value(backend::Batch& batch, int column) const { return batch.column(column)[row_]; }
  [[nodiscard]] std::size_t index(backend::Batch& batch, int column) const {
    return static_cast<std::size_t>(value(batch, column));
  }

  /// The channels tell identical particles apart, so their order is drawn anew.
  [[nodiscard]] std::vector<int> shuffled_positions(int incoming) const {
    std::vector<int> positions = member_.positions;
    double uniform = value(workspace_.trials, Workspace::shuffle);
    for (int leg = incoming + 1, earlier = 0; leg < std::ssize(positions); ++leg) {
      earlier = member_.particles[leg] == member_.particles[leg - 1] ? earlier + 1 : 0;
      double steps = 0;
      uniform = std::modf(uniform * (earlier + 1), &steps);
      std::swap(positions[leg], positions[leg - static_cast<int>(steps)]);
    }
    return positions;
  }

  [[nodiscard]] std::array<double, 4> laboratory_momentum(int leg, double mass) const {
    const auto component = [&](int mu) {
      return value(workspace_.points, amplitude::Columns::momentum(leg, mu));
    };
    const kinematics::FourVector p = kinematics::boost_along_z(
        {component(0), component(1), component(2), component(3)}, value(workspace_.trials, Workspace::boost));
    // Half a turn about x keeps the helicities.
    const double turn = member_.mirrored() ? -1 : 1;
    const double x = p.x.literal();
    const double y = turn * p.y.literal() + 0.0;
    const double z = turn * p.z.literal() + 0.0;
    return {std::sqrt(mass * mass + x * x + y * y + z * z), x, y, z};
  }

  const model::Model& model_;
  const Integrand& integrand_;
  Workspace& workspace_;
  std::size_t row_;
  const process::Subprocess& member_;
};

}  // namespace

std::vector<io::Event> make_events(Integrands& integrands, std::span<const sampling::Candidate> accepted,
                                   double common_weight) {
  std::vector<std::vector<std::size_t>> places(integrands.size());
  for (std::size_t place = 0; place < accepted.size(); ++place)
    places[accepted[place].stream].push_back(place);
  device::parallel_for(integrands.size(), [&](std::size_t index) {
    if (!places[index].empty()) integrands[index].compile_selection();
  });

  std::vector<Integrand::Trials> counts;
  for (const std::vector<std::size_t>& own : places) counts.push_back({0, own.size(), production_phase});
  const std::vector<Integrands::Chunk> chunks = integrands.chunks(counts);
  std::vector<io::Event> events(accepted.size());
  device::parallel_for(chunks.size(), [&](std::size_t i) {
    const Integrand& integrand = integrands[chunks[i].integrand];
    const std::span own =
        std::span(places[chunks[i].integrand]).subspan(chunks[i].trials.first, chunks[i].trials.count);
    Workspace& workspace = integrands.workspace();
    std::ranges::transform(own, workspace.chosen.column(0).begin(),
                           [&](std::size_t place) { return static_cast<double>(accepted[place].trial); });
    integrand.regenerate(workspace, own.size(), production_phase);
    for (std::size_t row = 0; row < own.size(); ++row) {
      events[own[row]] = Recorder(integrands.setup().model, integrand, workspace, row)
                             .record(accepted[own[row]].weight * common_weight);
    }
  });
  return events;
}

}  // namespace ampforge::generator
