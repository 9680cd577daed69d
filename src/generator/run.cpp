#include "generator/run.hpp"

#include <random>

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "core/whole_file.hpp"
#include "generator/bias.hpp"
#include "generator/checkpoint.hpp"
#include "generator/defaults.hpp"
#include "generator/delivery.hpp"
#include "generator/report.hpp"
#include "generator/run_header.hpp"

namespace ampforge::generator {
namespace {

std::string summary(Integrands& integrands) {
  const RunSetup& setup = integrands.setup();
  std::size_t subprocesses = 0;
  for (std::size_t index = 0; index < integrands.size(); ++index)
    subprocesses += integrands[index].members().size();
  return fmt::format("{} subprocess{} in {} group{} at {:.6g} GeV{}, seed {}, on {}", subprocesses,
                     subprocesses == 1 ? "" : "es", integrands.size(), integrands.size() == 1 ? "" : "s",
                     setup.beams.energy(), setup.pdf_set ? " with " + setup.pdf_set->name : "",
                     setup.settings.iseed, name(setup.target));
}

/// Returns notes for the user.
std::vector<std::string> prepare_settings(const model::Model& model, RunRequest& request) {
  if (std::exchange(request.settings.gridpack, false) && !request.makes_gridpack)
    throw InputError(
        "gridpack is True, which asks for no events; set it to False, or use `ampforge gridpack`");
  std::vector<std::string> notes = settle_settings(model, request.processes, request.settings);
  for (std::string& message : check_settings(request.settings)) notes.push_back(std::move(message));
  return notes;
}

RunSetup setup_of(const model::Model& model, const std::optional<model::Model>& widened,
                  const RunRequest& request) {
  return {widened ? *widened : model, model, request.settings, request.precision,
          !request.zerowidth_tchannel};
}

using Note = std::function<void(std::string_view)>;

/// A run whose settings and seed are settled. Every rank has one.
class Run {
 public:
  Run(const model::Model& model, const RunRequest& request, Team& team, const Note& note)
      : model_(model),
        request_(request),
        team_(team),
        note_(note),
        events_(request.settings.nevents),
        widened_(with_resolvable_widths(model, request.processes, request.settings)),
        integrands_(setup_of(model, widened_, request), request.processes) {}

  RunResult make_gridpack(Stopwatch& watch) {
    Job job(model_, request_);
    AMPFORGE_EXPECT(!job.proc_card().empty());
    std::optional<WholeFile> file;
    if (team_.leads()) {
      refuse_to_replace(request_.output.value(), request_.overwrite);
      file.emplace(request_.output.value());
    }
    // The jobs' weights must be possible too.
    static_cast<void>(VariationWeights(integrands_.setup(), note_));
    compile(choose_target(std::nullopt));
    Journal none;
    Adapted adapted = adapted_state(none);
    const Integral integral = integrate(integrands_, team_, {adapted.shares, gridpack_phase});
    if (!file) return {};
    adapted.known = integral.tally;
    job.adapted = save_adapted(integrands_, adapted);
    file->write(gridpack_of(job));
    file->commit();
    RunResult result = result_of(adapted, integral);
    result.setup_seconds = watch.lap();
    return result;
  }

  RunResult make_events(Checkpoint& checkpoint, Stopwatch& watch) {
    if (request_.report && team_.leads()) report_.emplace(request_.report.value());
    if (request_.output || request_.use_events || request_.report) {
      output_.emplace(integrands_,
                      EventOutput::Request{request_.output, request_.use_events, request_.report.has_value(),
                                           team_.leads()},
                      note_);
    }
    const backend::Target target = choose_target(checkpoint.earlier());
    Job job(model_, request_);
    job.device = name(target);
    checkpoint.begin(job);
    Journal& journal = checkpoint.journal();
    bool is_adapted = false;
    const auto keep_journal = [&](bool helps) {
      if (!helps && !checkpoint.earlier()) journal.clear();
      if (journal.has_records())
        note_(fmt::format("The work so far is kept; to complete it: ampforge generate --resume -o {}",
                          request_.output.value().string()));
    };
    try {
      compile(target);
      const Adapted adapted = adapted_state(journal);
      is_adapted = true;
      return produce(adapted, journal, watch);
    } catch (const InputError&) {
      keep_journal(false);
      throw;
    } catch (const std::exception&) {
      keep_journal(is_adapted);
      throw;
    } catch (...) {  // The caller's way to stop a run.
      keep_journal(true);
      throw;
    }
  }

 private:
  /// Collective.
  backend::Target choose_target(const std::optional<Job>& earlier) {
    std::string device = earlier ? earlier->device : "";
    if (team_.leads() && (!earlier || lowercase(request_.device) != "auto"))
      device = name(integrands_.choose_target(request_.device));
    if (earlier && (device != earlier->device || !is_available(device))) {
      throw InputError(
          "the unfinished run was on {0}, and only that gives the same events; resume it with "
          "--device {0} on a machine that has it",
          earlier->device);
    }
    return integrands_.choose_target(team_.from_leader(device));
  }

  [[nodiscard]] bool is_available(std::string_view device) const try {
    static_cast<void>(integrands_.choose_target(device));
    return true;
  } catch (const InputError&) {
    return false;
  }

  void compile(backend::Target target) {
    integrands_.compile(target);
    note_(summary(integrands_) + (team_.size() > 1 ? fmt::format(" in {} ranks", team_.size()) : ""));
  }

  /// Collective. From a gridpack, or else the journal, or else by adapting. It always passes through its
  /// stored form, so that a resumed run has the same bits.
  Adapted adapted_state(Journal& journal) {
    if (!request_.adapted.empty()) {
      if (std::optional<Adapted> adapted = load_adapted(integrands_, request_.adapted))
        return std::move(*adapted);
      note_("The gridpack's grids do not fit this release or model, so they are adapted anew");
    }
    std::string bytes = team_.from_leader(journal.replay().value_or(""));
    if (bytes.empty()) {
      bytes = save_adapted(integrands_,
                           {adapt(integrands_, team_, events_, request_.flow), {}, unbiased_groups()});
      journal.append(bytes);
    }
    std::optional<Adapted> adapted = load_adapted(integrands_, bytes);
    if (!adapted) throw RunError("the unfinished run's model has changed; start anew with --overwrite");
    return std::move(*adapted);
  }

  /// Collective. Biased trials tell little of the cross section, so it gets an integration of its own.
  std::vector<GroupResult> unbiased_groups() {
    if (bias_expression(request_.settings).empty()) return {};
    RunRequest request = request_;
    request.settings = without_bias(request.settings);
    request.settings.nevents = std::min(request.settings.nevents, Settings{}.nevents);
    Run plain(model_, request, team_, note_);
    plain.integrands_.compile(integrands_.setup().target);
    const std::vector<double> shares = adapt(plain.integrands_, team_, plain.events_, FlowUse::never);
    return group_results(plain.integrands_, integrate(plain.integrands_, team_, {shares, gridpack_phase}));
  }

  RunResult produce(const Adapted& adapted, Journal& journal, Stopwatch& watch) {
    const double setup_seconds = watch.lap();
    sampling::Unweighter unweighter(events_, max_overweight_share);
    const Integral integral = integrate(
        integrands_, team_, {adapted.shares, production_phase, &unweighter, &journal, adapted.known});
    RunResult result = result_of(adapted, integral);
    if (output_) {
      output_->begin(result.header, run_info(integrands_.setup(), integral, result.processes),
                     common_weight(request_.settings, integral));
      deliver_events(team_, unweighter, integral.sample, output_.value());
      result.weights = output_->weights();
    }
    journal.clear();
    result.events = events_;
    result.strict_efficiency = team_.leads() ? unweighter.strict_efficiency(integral.own_size) : 0;
    result.setup_seconds = setup_seconds;
    result.event_seconds = watch.lap();
    if (report_ && output_) {
      report_->write(
          report_page(integrands_.setup(), describe(request_.processes), result, output_->summary()));
      report_->commit();
    }
    return result;
  }

  RunResult result_of(const Adapted& adapted, const Integral& integral) {
    return run_result(integrands_, request_, integral,
                      adapted.unbiased.empty() ? group_results(integrands_, integral) : adapted.unbiased);
  }

  const model::Model& model_;
  const RunRequest& request_;
  Team& team_;
  const Note& note_;
  std::uint64_t events_;
  std::optional<model::Model> widened_;
  Integrands integrands_;
  std::optional<WholeFile> report_;
  std::optional<EventOutput> output_;
};

}  // namespace

void check_run(const model::Model& model, RunRequest request) {
  request.makes_gridpack = request.settings.gridpack;
  prepare_settings(model, request);
  const auto widened = with_resolvable_widths(model, request.processes, request.settings);
  const Integrands integrands(setup_of(model, widened, request), request.processes);
}

RunResult run(const model::Model& model, RunRequest request, const Progress& progress,
              const std::function<void(std::string_view)>& note) {
  Stopwatch watch;
  Team team(request.ranks, progress);
  const Note leaders_note = team.leads() ? note : [](std::string_view) {};
  for (const std::string& message : prepare_settings(model, request)) leaders_note(message);
  Checkpoint checkpoint(request, team.leads() && !request.makes_gridpack);
  std::int64_t& seed = request.settings.iseed;
  if (const std::optional<Job>& earlier = checkpoint.earlier()) {
    if (seed == 0) seed = earlier->seed;
    request.command = earlier->command;
    leaders_note(fmt::format("Resuming the run of {}", request.output.value().string()));
  }
  // A fixed default would give every job of a production the same events.
  while (seed == 0) seed = std::random_device{}() >> 2U;
  seed = team.from_leader(std::vector{seed})[0];

  Run own(model, request, team, leaders_note);
  return request.makes_gridpack ? own.make_gridpack(watch) : own.make_events(checkpoint, watch);
}

}  // namespace ampforge::generator
