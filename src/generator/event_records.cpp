#include "generator/event_records.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "device/threads.hpp"
#include "generator/resonance_colours.hpp"

namespace ampforge::generator {
namespace {

using process::Subset;

/// Whether an event's resonances are those of the diagram that is drawn by its square. Otherwise they are
/// those of its channel, or with MLM merging of its guide, which its scales depend on.
bool draws_diagram(const RunSetup& setup, const Integrand& integrand) {
  return setup.settings.ickkw == 0 && !integrand.selection().diagrams.empty();
}

/// Reads the rows of a workspace after Integrand::regenerate.
class Recorder {
 public:
  Recorder(const RunSetup& setup, const Integrand& integrand, const ResonanceRecords& resonances,
           Workspace& workspace)
      : setup_(setup),
        model_(setup.model),
        integrand_(integrand),
        resonances_(resonances),
        workspace_(workspace),
        incoming_(integrand.recursion().incoming()),
        momenta_(integrand.legs()) {}

  /// `event` keeps its memory.
  void record(std::size_t row, double weight, std::uint64_t trial, io::Event& event) {
    row_ = row;
    if (!(std::abs(value(workspace_.matrix_elements, amplitude::Columns::value)) > 0)) {
      throw RunError("an accepted event of '{}' has no helicity with a finite weight",
                     describe(model_, integrand_.recursion().legs));
    }
    const std::size_t member = index(workspace_.trials, Workspace::member);
    member_ = &integrand_.members()[member];
    read_momenta();
    shuffle_places();
    const amplitude::Columns columns{integrand_.legs()};
    event_ = &event;
    event.process = integrand_.process();
    event.weight = weight;
    event.scale = value(workspace_.trials, Workspace::scale);
    event.alpha_qed = model_.alpha_qed;
    event.alpha_s = value(workspace_.points, columns.alpha_s());
    event.renormalisation_scale = value(workspace_.points, columns.scale());
    event.clustering.clear();
    add_particles(setup_.settings.resonance_records
                      ? resonances_.find(diagram(), member, momenta_, setup_.settings.bwcutoff)
                      : std::vector<ResonanceRecords::Record>{});
    if (setup_.settings.time_of_flight >= 0) add_lifetimes(trial);
    if (setup_.settings.ickkw > 0) add_history();
  }

 private:
  [[nodiscard]] double value(backend::Batch& batch, int column) const { return batch.column(column)[row_]; }
  [[nodiscard]] std::size_t index(backend::Batch& batch, int column) const {
    return static_cast<std::size_t>(value(batch, column));
  }

  [[nodiscard]] std::size_t diagram() const {
    if (draws_diagram(setup_, integrand_))
      return index(workspace_.matrix_elements, amplitude::Columns::diagram);
    const std::size_t own = index(workspace_.trials, Workspace::diagram);
    return setup_.settings.ickkw > 0 ? integrand_.cluster_table()->tree_of_guide[own]
                                     : integrand_.channels().sampled[own].graphs[0];
  }

  void read_momenta() {
    backend::Batch& source = integrand_.records_momenta() ? workspace_.trials : workspace_.points;
    int column = integrand_.records_momenta() ? Workspace::record : amplitude::Columns::momentum(0, 0);
    for (kinematics::FourVector& p : momenta_) {
      for (graph::Real* component : {&p.e, &p.x, &p.y, &p.z}) *component = value(source, column++);
    }
  }

  /// The channels tell identical particles apart, so their order is drawn anew.
  void shuffle_places() {
    places_ = member_->positions;
    double uniform = value(workspace_.trials, Workspace::shuffle);
    for (int leg = incoming_ + 1, earlier = 0; leg < std::ssize(places_); ++leg) {
      earlier = (integrand_.channels().exchangeable >> leg & 1U) != 0 ? earlier + 1 : 0;
      if (earlier == 0) continue;
      double steps = 0;
      uniform = std::modf(uniform * (earlier + 1), &steps);
      std::swap(places_[leg], places_[leg - static_cast<int>(steps)]);
    }
  }

  [[nodiscard]] std::array<double, 4> laboratory_momentum(int leg, double mass) const {
    const kinematics::FourVector p =
        kinematics::boost_along_z(momenta_[leg], value(workspace_.trials, Workspace::boost));
    // Half a turn about x keeps the helicities.
    const double turn = member_->mirrored() ? -1 : 1;
    const double x = p.x.literal();
    const double y = turn * p.y.literal() + 0.0;
    const double z = turn * p.z.literal() + 0.0;
    return {std::sqrt(mass * mass + x * x + y * y + z * z), x, y, z};
  }

  static Tags file_tags(Tags tags) {
    constexpr int first = 500;
    for (int& tag : tags) tag += tag > 0 ? first : tag < 0 ? -first : 0;
    return tags;
  }

  /// The incoming particles, the resonances, and then the final particles.
  void add_particles(const std::vector<ResonanceRecords::Record>& resonances) {
    const amplitude::MatrixElementKernel& selection = integrand_.selection();
    const auto& helicities =
        selection.helicities[index(workspace_.matrix_elements, amplitude::Columns::helicity)];
    std::vector<Tags>& tags = tags_ =
        selection.flows[index(workspace_.matrix_elements, amplitude::Columns::flow)];
    std::vector<ColouredResonance> coloured;
    coloured.reserve(resonances.size());
    for (const auto& [legs, particle] : resonances)
      coloured.push_back({legs, model_.particles[particle].colour});
    const std::vector<std::optional<Tags>> own_tags = resonances.empty()
                                                          ? std::vector<std::optional<Tags>>{}
                                                          : resonance_colours(coloured, tags, incoming_);
    const auto listed = static_cast<int>(std::ranges::count_if(own_tags, &std::optional<Tags>::has_value));

    const std::array beams{1, incoming_ == 2 ? 2 : 0};
    event_->particles.resize(integrand_.legs() + listed);
    for (int leg = 0; leg < integrand_.legs(); ++leg) {
      const model::Particle& particle = model_.particles[member_->particles[leg]];
      if (leg >= incoming_) places_[leg] += listed;
      event_->particles[places_[leg]] = {particle.pdg,
                                         leg < incoming_ ? -1 : 1,
                                         leg < incoming_ ? std::array{0, 0} : beams,
                                         file_tags(tags[leg]),
                                         laboratory_momentum(leg, model_.mass(particle)),
                                         model_.mass(particle),
                                         helicities[leg]};
    }
    for (int place = incoming_, i = 0; i < std::ssize(resonances); ++i) {
      if (const std::optional<Tags>& own = own_tags[i]) add_resonance(resonances[i], *own, place++);
    }
  }

  /// It takes the place of its products as the daughter of their mother so far.
  void add_resonance(const ResonanceRecords::Record& resonance, const Tags& tags, int place) {
    io::EventParticle& own = event_->particles[place] = {.pdg = model_.particles[resonance.particle].pdg,
                                                         .status = 2,
                                                         .colour = file_tags(tags),
                                                         .helicity = 0};
    kinematics::FourVector sum;
    for (const int leg : members_of(resonance.legs)) {
      io::EventParticle& product = event_->particles[places_[leg]];
      own.mothers = std::exchange(product.mothers, {place + 1, place + 1});
      for (std::size_t mu = 0; mu < 4; ++mu) own.momentum.at(mu) += product.momentum.at(mu);
      sum += momenta_[leg];
    }
    own.mass = sqrt(max(mass_squared(sum), 0)).literal();
  }

  void add_lifetimes(std::uint64_t trial) {
    constexpr double hbar_c = 1.973269804e-13;  // [GeV mm]. Source: PDG, physical constants.
    sampling::RandomStream random(setup_.settings.iseed, integrand_.stream(Integrand::phases - 1), trial);
    for (io::EventParticle& particle : event_->particles) {
      const double width =
          setup_.card_model.width(*std::ranges::find(model_.particles, particle.pdg, &model::Particle::pdg));
      const double length = width > 0 ? -std::log(random().literal()) * hbar_c / width : 0;
      if (length > setup_.settings.time_of_flight) particle.lifetime = length;
    }
  }

  /// A cluster is known by its beam, or else by its first particle.
  [[nodiscard]] int number_of(Subset cluster) const {
    int first = static_cast<int>(event_->particles.size());
    for (const int leg : members_of(cluster)) first = std::min(first, places_[leg]);
    return first + 1;
  }

  void add_history() {
    const ClusterTable& table = *integrand_.cluster_table();
    const int column = integrand_.history_column();
    const auto scale = [&](int vertex) {
      return std::sqrt(std::max(value(workspace_.trials, column + 2 + 2 * vertex), 0.0));
    };
    std::vector<Subset> clusters;
    std::vector<double> hardness;
    for (const int leg : table.order) clusters.push_back(1U << leg);
    for (const kinematics::FourVector& p : momenta_) hardness.push_back(pt_squared(p).literal());
    std::vector<Merge> merges;
    for (int vertex = 0; clusters.size() > 3; ++vertex) {
      const auto legs = static_cast<Subset>(index(workspace_.trials, column + 1 + 2 * vertex));
      Subset& first = *std::ranges::find_if(clusters, [&](Subset cluster) { return (cluster & legs) != 0; });
      const Merge& merge = merges.emplace_back(Merge{first, legs ^ first});
      first = legs;
      std::erase(clusters, merge.second);
      event_->clustering.push_back({scale(vertex), number_of(merge.first), number_of(merge.second),
                                    merge.is_initial() ? 3 - number_of(merge.first) : -1});
    }
    event_->clustering.push_back({scale(integrand_.legs() - 3), 1, number_of(clusters[2]), 2});
    if (!setup_.settings.clusinfo) event_->clustering.clear();

    const Reading reading =
        read_history(model_, setup_.settings, integrand_.channel_recursion().legs,
                     table.trees[table.tree_of_outcome[index(workspace_.trials, column)]], merges, hardness);
    for (int leg = incoming_; leg < integrand_.legs(); ++leg) {
      // The beams' energy tells the shower to leave a particle out of the matching.
      double& own = event_->particles[places_[leg]].cluster_scale =
          reading.resolved_at[leg].empty() ? setup_.beams.energy() : 0;
      for (const int vertex : reading.resolved_at[leg]) own = std::max(own, scale(vertex));
    }
  }

  const RunSetup& setup_;
  const model::Model& model_;
  const Integrand& integrand_;
  const ResonanceRecords& resonances_;
  Workspace& workspace_;
  int incoming_;

  std::size_t row_ = 0;
  const process::Subprocess* member_ = nullptr;
  std::vector<int> places_;                      ///< Of each leg in the event.
  std::vector<kinematics::FourVector> momenta_;  ///< In the partonic rest frame.
  std::vector<Tags> tags_;
  io::Event* event_ = nullptr;
};

}  // namespace

void EventMaker::prepare_integrand(std::size_t index) {
  Integrand& integrand = integrands_[index];
  const model::Model& model = integrands_.setup().model;
  integrand.compile_selection();
  if (!draws_diagram(integrands_.setup(), integrand)) {
    resonances_[index].emplace(model, integrand.channel_recursion(), integrand.channels().graphs,
                               integrand.members());
    return;
  }
  std::vector<Graph> graphs;
  for (const process::Diagram& diagram : integrand.selection().diagrams)
    graphs.emplace_back(model, integrand.recursion(), diagram);
  resonances_[index].emplace(model, integrand.recursion(), graphs, integrand.members());
}

void EventMaker::prepare(std::span<const sampling::Candidate> accepted) {
  std::vector<bool> needed(integrands_.size());
  for (const sampling::Candidate& candidate : accepted) needed[candidate.stream] = true;
  device::parallel_for(integrands_.size(), [&](std::size_t index) {
    if (needed[index] && !resonances_[index]) prepare_integrand(index);
  });
}

void EventMaker::make(std::span<const sampling::Candidate> accepted, double common_weight,
                      std::span<io::Event> events) const {
  std::vector<std::vector<std::size_t>> places(integrands_.size());
  for (std::size_t place = 0; place < accepted.size(); ++place)
    places[accepted[place].stream].push_back(place);
  std::vector<Integrand::Trials> counts;
  for (const std::vector<std::size_t>& own : places) counts.push_back({0, own.size(), production_phase});

  Workspace& workspace = integrands_.workspace();
  std::vector<io::Event*> made;
  for (const Integrands::Chunk& chunk : integrands_.chunks(counts)) {
    const Integrand& integrand = integrands_[chunk.integrand];
    const std::span own = std::span(places[chunk.integrand]).subspan(chunk.trials.first, chunk.trials.count);
    std::ranges::transform(own, workspace.chosen.column(0).begin(),
                           [&](std::size_t place) { return static_cast<double>(accepted[place].trial); });
    integrand.regenerate(workspace, own.size(), production_phase);
    Recorder recorder(integrands_.setup(), integrand, resonances_[chunk.integrand].value(), workspace);
    const WeightRecord record = integrand.weight_record();
    made.clear();
    for (std::size_t row = 0; row < own.size(); ++row) {
      const sampling::Candidate& candidate = accepted[own[row]];
      recorder.record(row, candidate.weight * common_weight / record.bias(workspace.trials, row),
                      candidate.trial, *made.emplace_back(&events[own[row]]));
    }
    variations_.add_weights(integrand, workspace, made);
  }
}

int most_particles(const RunSetup& setup, const Integrand& integrand) {
  std::size_t most = 0;
  for (const Graph& graph : integrand.channels().graphs) {
    if (setup.settings.resonance_records)
      most = std::max(most, resonant_lines(setup.model, integrand.channel_recursion(), graph).size());
  }
  return integrand.legs() + static_cast<int>(most);
}

}  // namespace ampforge::generator
