#include "generator/saved_run.hpp"

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <cerrno>
#include <sstream>

#include "core/error.hpp"
#include "core/version.hpp"
#include "device/threads.hpp"
#include "generator/run_card.hpp"

namespace ampforge::generator {
namespace {

/// A gridpack is this line and one record with a Job. A change to the fields of that needs a new number, and
/// the old fields must stay readable.
constexpr std::string_view gridpack_format = "ampforge gridpack 1\n";
/// A change to what is adapted needs a new number here. An older state is then adapted anew.
constexpr std::uint32_t adapted_format = 1;

/// One integrand's Sampling.
struct SavedSampling {
  std::string name;
  std::vector<double> probabilities;
  std::vector<float> edges;  ///< Most of the bytes. Rounded edges still cover the cube.
  sampling::Flow flow;
  Guide guide;
  Sieve sieve;
};

}  // namespace
}  // namespace ampforge::generator

// The fields of each type in the file's order.
namespace cereal {

#define AMPFORGE_SAVES(Type, ...)                         \
  template <class Archive>                                \
  void serialize(Archive& archive, ampforge::Type& own) { \
    archive(__VA_ARGS__);                                 \
  }

AMPFORGE_SAVES(sampling::Network, own.widths, own.weights)
AMPFORGE_SAVES(sampling::Flow::Coordinate, own.network, own.channel_traits)
AMPFORGE_SAVES(generator::SavedSampling, own.name, own.probabilities, own.edges, own.flow.coordinates,
               own.guide.network, own.guide.centres, own.guide.scales, own.guide.level, own.sieve.survival,
               own.sieve.threshold)
AMPFORGE_SAVES(generator::GroupResult, own.name, own.process, own.value, own.error)
AMPFORGE_SAVES(generator::Adapted, own.shares, own.known.size, own.known.absolute, own.known.values,
               own.known.variances, own.unbiased)
AMPFORGE_SAVES(io::HeaderBlock, own.name, own.text, own.cdata)
AMPFORGE_SAVES(generator::Job, own.version, own.model_name, own.processes, own.param_card, own.run_card,
               own.precision, own.zerowidth_tchannel, own.flow, own.header, own.command, own.device, own.seed,
               own.adapted)
#undef AMPFORGE_SAVES

}  // namespace cereal

namespace ampforge::generator {
namespace {

template <class... Values>
std::string packed(const Values&... values) {
  std::ostringstream stream;
  cereal::PortableBinaryOutputArchive{stream}(values...);
  return std::move(stream).str();
}

/// It may stop before the end.
template <class... Values>
void unpack(const std::string& bytes, Values&... values) {
  std::istringstream stream(bytes);
  cereal::PortableBinaryInputArchive{stream}(values...);
}

std::string name_of(const RunSetup& setup, const Integrand& integrand) {
  return fmt::format("{} @{} x{}", describe(setup.model, integrand.recursion().legs), integrand.process(),
                     integrand.members().size());
}

std::optional<Sampling> restored(const RunSetup& setup, const Integrand& integrand, SavedSampling saved) {
  Sampling own{integrand.sampling().grids, std::move(saved.flow), std::move(saved.guide), saved.sieve};
  saved.probabilities.insert(saved.probabilities.end(), saved.edges.begin(), saved.edges.end());
  const bool fits = saved.name == name_of(setup, integrand) && own.grids.restore(saved.probabilities) &&
                    own.flow.fits(own.grids.channels(), own.grids.dimensions()) &&
                    (!own.sieve.is_guided() || own.guide.fits(integrand.feature_count()));
  return fits ? std::optional(std::move(own)) : std::nullopt;
}

}  // namespace

Job::Job(const model::Model& model, const RunRequest& request)
    : version(ampforge::version()),
      model_name(model.name),
      processes(describe(request.processes)),
      param_card(model.param_card),
      run_card(format_run_card(request.settings)),
      precision(name(request.precision)),
      zerowidth_tchannel(request.zerowidth_tchannel),
      flow(request.flow),
      header(request.header),
      command(request.command),
      device(request.device),
      seed(request.settings.iseed),
      adapted(request.adapted) {}

Job Job::from_bytes(const std::string& bytes) {
  Job job;
  try {
    unpack(bytes, job);
  } catch (const cereal::Exception&) {
    throw InputError("the stored run is from another release of ampforge; use that release");
  }
  return job;
}

std::string Job::bytes() const { return packed(*this); }

std::string_view Job::proc_card() const {
  const auto block = std::ranges::find(header, proc_card_block, &io::HeaderBlock::name);
  return block == header.end() ? std::string_view{} : block->text;
}

std::string_view Job::difference_from(const Job& other) const {
  if (version != other.version) return "version of ampforge";
  if (processes != other.processes) return "process";
  if (model_name != other.model_name || zerowidth_tchannel != other.zerowidth_tchannel ||
      proc_card() != other.proc_card())
    return "model or label";
  if (param_card != other.param_card) return "param card";
  if (seed != other.seed) return "seed";
  if (run_card != other.run_card) return "number of events or setting";
  if (precision != other.precision) return "precision";
  if (flow != other.flow) return "--flow";
  return adapted != other.adapted ? "gridpack" : "";
}

std::string save_adapted(Integrands& integrands, const Adapted& adapted) {
  std::vector<SavedSampling> all;
  for (std::size_t index = 0; index < integrands.size(); ++index) {
    const auto& [grids, flow, guide, sieve] = integrands[index].sampling();
    const std::span<const double> table = grids.table();
    const auto edges = table.begin() + std::ptrdiff_t{2} * grids.channels();
    all.push_back({name_of(integrands.setup(), integrands[index]),
                   {table.begin(), edges},
                   {edges, table.end()},
                   flow,
                   sieve.is_guided() ? guide : Guide{},
                   sieve});
  }
  return packed(adapted_format, all, adapted);
}

std::optional<Adapted> load_adapted(Integrands& integrands, const std::string& bytes) {
  std::uint32_t format = 0;
  unpack(bytes, format);
  if (format != adapted_format) return std::nullopt;
  std::vector<SavedSampling> saved;
  Adapted adapted;
  unpack(bytes, format, saved, adapted);
  if (saved.size() != integrands.size() || adapted.shares.size() != saved.size()) return std::nullopt;
  std::vector<Sampling> all;
  for (std::size_t index = 0; index < saved.size(); ++index) {
    std::optional<Sampling> own = restored(integrands.setup(), integrands[index], std::move(saved[index]));
    if (!own) return std::nullopt;
    all.push_back(std::move(*own));
  }
  device::parallel_for(all.size(), [&](std::size_t index) {
    Integrand& integrand = integrands[index];
    integrand.sampling() = std::move(all[index]);
    integrand.publish_grids();
    integrand.publish_flow();
    integrand.publish_guide();
  });
  return adapted;
}

std::string gridpack_of(const Job& job) {
  const std::string record = job.bytes();
  return std::string(gridpack_format) + record_header(record) + record;
}

Job read_gridpack(const std::filesystem::path& path) {
  const OpenFile file(std::fopen(path.c_str(), "re"), std::fclose);
  if (!file) throw InputError("cannot read {}: {}", path.string(), std::generic_category().message(errno));
  std::string line(gridpack_format.size(), '\0');
  line.resize(std::fread(line.data(), 1, line.size(), file.get()));
  if (!line.starts_with(gridpack_format.substr(0, gridpack_format.rfind(' ')))) {
    throw InputError(
        "{} is no gridpack of ampforge; make one with `ampforge gridpack`, or unpack a .tar.gz first",
        path.string());
  }
  if (line != gridpack_format)
    throw InputError("{} is a gridpack of a later release; update ampforge", path.string());
  const std::optional<std::string> record = read_record(file.get());
  if (!record)
    throw InputError("the gridpack {} is cut off or damaged; copy or make it again", path.string());
  return Job::from_bytes(*record);
}

Job read_unfinished(const std::filesystem::path& output) {
  const std::filesystem::path path = journal_path(output);
  const OpenFile file(std::fopen(path.c_str(), "re"), std::fclose);
  const std::optional<std::string> record = file ? read_record(file.get()) : std::nullopt;
  if (!record) {
    throw InputError("{} has no unfinished run to resume{}", output.string(),
                     exists(output) ? ": it is whole" : "; name a process to start one");
  }
  return Job::from_bytes(*record);
}

std::filesystem::path journal_path(const std::filesystem::path& output) {
  return (is_symlink(output) ? weakly_canonical(output) : output).string() + ".resume";
}

}  // namespace ampforge::generator
