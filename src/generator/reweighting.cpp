#include "generator/reweighting.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/whole_file.hpp"
#include "device/threads.hpp"
#include "generator/event_matrix_element.hpp"
#include "io/event_format.hpp"
#include "io/gzip.hpp"
#include "io/lhe_format.hpp"

namespace ampforge::generator {
namespace {

std::string with_weight_infos(std::string head, std::span<const io::WeightInfo> weights) {
  std::string text = io::format_weight_infos(weights);
  if (head.find("</initrwgt>") != std::string::npos) return head.insert(head.rfind("</initrwgt>"), text);
  text = "<initrwgt>\n" + text + "</initrwgt>\n";
  if (head.find("</header>") != std::string::npos) return head.insert(head.rfind("</header>"), text);
  return head.insert(head.rfind("<init"), "<header>\n" + text + "</header>\n");
}

/// Events that one thread reads, and later writes.
struct Lot {
  /// Of the new weights w and the old ones v: the sums of w, w^2 and v w.
  using Sums = std::array<double, 3>;

  std::string text;
  std::vector<std::size_t> ends;  ///< Of each event in `text`.
  std::vector<double> weights;
  EventPoints points;
  std::vector<std::vector<double>> values;  ///< By hypothesis and event.
  std::vector<Sums> sums;                   ///< By hypothesis.
  std::string fault;                        ///< Of the event after those in `ends`.
};

class Reweighter {
 public:
  Reweighter(const std::string& source, const Reweighting& task, const std::filesystem::path& output)
      : source_(source),
        task_(task),
        file_(output),
        compresses_(io::names_gzip(output)),
        sums_(task.hypotheses.size()) {
    for (const Hypothesis& hypothesis : std::span(task.hypotheses).subspan(1))
      infos_.push_back(hypothesis.weight);
  }

  ReweightResult run(io::LheReader& input, const Progress& progress) {
    const auto [value, error] = cross_section(input.head());
    file_.write(bytes(with_weight_infos(input.head(), infos_)));
    for (std::vector<Lot> lots; !(lots = read_lots(input)).empty();) {
      progress("reweighting", 0);
      add(lots);
    }
    if (events_ == 0) throw InputError("{} has no events", source_);
    file_.write(bytes(input.tail()));
    file_.commit();

    ReweightResult result{events_, {"", value, error}};
    const auto& [old_sum, old_squares, unused] = sums_[0];
    for (std::size_t k = 1; k < sums_.size(); ++k) {
      const auto& [sum, squares, products] = sums_[k];
      const double ratio = sum / old_sum;
      const double spread =
          std::sqrt(std::max(squares - 2 * ratio * products + ratio * ratio * old_squares, 0.0));
      result.weights.push_back(
          {infos_[k - 1].id, ratio * value, std::hypot(ratio * error, value * spread / old_sum)});
    }
    return result;
  }

 private:
  [[nodiscard]] std::pair<double, double> cross_section(std::string_view head) const try {
    return io::lhe_cross_section(head);
  } catch (const InputError& error) {
    throw InputError("{}, <init>: {}", source_, error.what());
  }

  [[nodiscard]] std::string bytes(std::string text) const {
    return compresses_ ? io::gzip(text) : std::move(text);
  }

  [[nodiscard]] std::vector<Lot> read_lots(io::LheReader& input) const {
    // Many weights take much memory, and keep the threads busy by themselves.
    const std::size_t most =
        std::clamp<std::size_t>(2000 / task_.hypotheses.size(), 1, device::thread_count());
    std::vector<Lot> lots;
    while (lots.size() < most) {
      std::string text = input.next();
      if (text.empty()) break;
      lots.push_back({std::move(text)});
    }
    device::parallel_for(lots.size(), [&](std::size_t i) { parse(lots[i]); });
    refuse_faults(lots);
    return lots;
  }

  void parse(Lot& lot) const try {
    io::Event event;
    for (std::size_t done = 0; done < lot.text.size(); lot.ends.push_back(done)) {
      done += io::parse_lhe_event(std::string_view(lot.text).substr(done), event);
      lot.points.add(event, task_.settings.me_frame);
      lot.weights.push_back(event.weight);
    }
  } catch (const InputError& error) {
    lot.fault = error.what();
  }

  void refuse_faults(std::span<const Lot> lots) const {
    for (std::uint64_t before = events_; const Lot& lot : lots) {
      before += lot.ends.size();
      if (!lot.fault.empty()) throw InputError("{}, event {}: {}", source_, before + 1, lot.fault);
    }
  }

  /// The first events tell whether the file has helicities.
  void prepare(const Lot& first) {
    const bool by_helicity =
        task_.by_helicity && std::ranges::count(first.points.particles, 9, &io::EventParticle::helicity) == 0;
    amplitude::Options options{.beams_along_z = task_.settings.me_frame == Settings{}.me_frame,
                               .t_channel_widths = !task_.zerowidth_tchannel,
                               .selects = by_helicity,
                               .precision = task_.precision};
    if (!by_helicity)
      options.beam_polarisations = {task_.settings.polbeam1 / 100, task_.settings.polbeam2 / 100};
    const backend::Target target = backend::choose_target(task_.device, 0);
    matrix_elements_.resize(task_.hypotheses.size());
    for_each_hypothesis(1, [&](std::size_t /*lot*/, std::size_t k) {
      matrix_elements_[k] = std::make_unique<EventMatrixElement>(
          task_.hypotheses[k].model, task_.hypotheses[k].processes, options, target);
    });
  }

  void for_each_hypothesis(std::size_t lots,
                           const std::function<void(std::size_t, std::size_t)>& work) const {
    const std::size_t count = task_.hypotheses.size();
    device::parallel_for(lots * count, [&](std::size_t i) {
      try {
        work(i / count, i % count);
      } catch (const InputError& error) {
        throw InputError("{}: {}", i % count == 0 ? source_ : "weight " + infos_[i % count - 1].id,
                         error.what());
      }
    });
  }

  void add(std::vector<Lot>& lots) {
    if (matrix_elements_.empty()) prepare(lots[0]);
    for (Lot& lot : lots) lot.values.resize(matrix_elements_.size());
    for_each_hypothesis(lots.size(), [&](std::size_t i, std::size_t k) {
      lots[i].values[k] = (*matrix_elements_[k])(lots[i].points);
    });
    device::parallel_for(lots.size(), [&](std::size_t i) { rewrite(lots[i]); });
    refuse_faults(lots);
    for (const Lot& lot : lots) {
      file_.write(lot.text);
      events_ += lot.ends.size();
      for (std::size_t k = 0; k < sums_.size(); ++k)
        std::ranges::transform(sums_[k], lot.sums[k], sums_[k].begin(), std::plus{});
    }
  }

  /// Replaces its text by the bytes for the file.
  void rewrite(Lot& lot) const {
    const io::WeightLines lines(infos_);
    std::vector<char> buffer(lines.room());
    std::vector<double> weights(lot.values.size());
    lot.sums.resize(weights.size());
    std::string text;
    text.reserve(lot.text.size() + lot.ends.size() * (lines.room() + 16));
    for (std::size_t event = 0, done = 0; event < lot.ends.size(); done = lot.ends[event++]) {
      for (std::size_t k = 0; k < weights.size(); ++k) {
        const double weight = weights[k] =
            lot.weights[event] == 0 ? 0 : lot.weights[event] * (lot.values[k][event] / lot.values[0][event]);
        lot.sums[k] = {lot.sums[k][0] + weight, lot.sums[k][1] + weight * weight,
                       lot.sums[k][2] + weight * weights[0]};
        if (std::isfinite(weight)) continue;
        lot.fault =
            k > 0
                ? fmt::format("its matrix element for {} is not finite; check the param card",
                              infos_[k - 1].id)
                : "its particles or helicities have no matrix element in the file's process and param card. "
                  "For events that were decayed later, reweight those before the decays";
        return lot.ends.resize(event);
      }
      const std::string_view own = std::string_view(lot.text).substr(done, lot.ends[event] - done);
      const std::size_t block_end = own.rfind("</rwgt>");
      const bool has_block = block_end != std::string_view::npos;
      const std::size_t place = has_block ? block_end : own.rfind('<');
      text.append(own.substr(0, place)).append(has_block ? "" : "<rwgt>\n");
      text.append(buffer.data(), lines.put(buffer.data(), std::span(weights).subspan(1)));
      text.append(has_block ? "" : "</rwgt>\n").append(own.substr(place));
    }
    lot.text = bytes(std::move(text));
  }

  const std::string& source_;
  const Reweighting& task_;
  WholeFile file_;
  bool compresses_;
  std::vector<io::WeightInfo> infos_;
  std::vector<std::unique_ptr<EventMatrixElement>> matrix_elements_;
  std::uint64_t events_ = 0;
  std::vector<Lot::Sums> sums_;
};

}  // namespace

ReweightResult reweight(io::LheReader& input, const std::string& source, const Reweighting& task,
                        const std::filesystem::path& output, const Progress& progress) {
  if (io::format_kind(output) != io::FormatKind::lhe)
    throw InputError("{}: reweighting writes LHE files; end the name in .lhe or .lhe.gz", output.string());
  return Reweighter(source, task, output).run(input, progress);
}

}  // namespace ampforge::generator
