#include "generator/setting_table.hpp"

namespace ampforge::generator {
namespace {

constexpr double tiny = 1e-6;
constexpr double huge = 1e12;

constexpr std::string_view bookkeeping = "MadEvent's bookkeeping";
constexpr std::string_view integration = "MadEvent's way of integrating";
constexpr std::string_view fortran = "MadEvent's Fortran code";
constexpr std::string_view variations = "SysCalc, whose place `systematics_arguments` has taken";
constexpr std::string_view plug_in =
    "The code of MadEvent's plug-in cudacpp; see `--device` and `--precision`";
constexpr std::string_view next_order =
    "Names from cards for NLO, which MadGraph passes over at leading order";
constexpr std::string_view extra_scale = "a scale of their own for the model's running couplings";
constexpr std::string_view detail = "Details of features that are refused";

constexpr SettingRow run[] = {
    {"nevents", &Settings::nevents, "Number of unweighted events", 1},
    {"iseed", &Settings::iseed, "Random seed", 0},
    {"event_norm", &Settings::event_norm,
     "The weights give the cross section by their `average` or `sum`, or are `unity`"},
    {"time_of_flight", &Settings::time_of_flight,
     "Unless negative, particles with a width get a random c tau, which is written if above this many mm"},
    {"me_frame", &Settings::me_frame,
     "Helicities are those in the rest frame of these particles, counted from 1 after all decays", 1, 64},
    {"gridpack", &Settings::gridpack,
     "In a script, make a gridpack in place of events ([production.md](production.md))"},
    {"resonance_records", &Settings::resonance_records,
     "Ours: False leaves resonances out of the events, as Sherpa needs"},
};

constexpr SettingRow weights[] = {
    {"use_syst", &Settings::use_syst,
     "Give each event weights for other scales and parton densities ([output.md](output.md))"},
    {"systematics_program", &Settings::systematics_program, "`none` writes no such weights"},
    {"systematics_arguments", &Settings::systematics_arguments, "Which ones"},
    {"bias_module", &Settings::bias_module,
     "`ptj_bias` makes more events with a hard jet, and gives them less weight"},
    {"bias_parameters", &Settings::bias_parameters,
     "Its `ptj_bias_target_ptj` (1000) and `ptj_bias_enhancement_power` (4)"},
    {"custom_bias", &Settings::custom_bias, "Ours: an expression to bias the events by"},
};

constexpr SettingRow beams[] = {
    {"lpp", BothBeams{}, "Type of both beams"},
    {"lpp1", &Settings::lpp1, "Beam 1: 1 proton, -1 antiproton, 0 the incoming particle itself", -4, 4},
    {"lpp2", &Settings::lpp2, "Beam 2: 1 proton, -1 antiproton, 0 the incoming particle itself", -4, 4},
    {"ebeam", BothBeams{}, "Energy of both beams"},
    {"ebeam1", &Settings::ebeam1, "Energy of beam 1", tiny, huge},
    {"ebeam2", &Settings::ebeam2, "Energy of beam 2", tiny, huge},
    {"polbeam1", &Settings::polbeam1, "Polarisation of beam 1 in %, from -100 (left-handed) to 100", -100,
     100},
    {"polbeam2", &Settings::polbeam2, "Polarisation of beam 2; hadron beams take none", -100, 100},
    {"pdlabel", BothBeams{}, "Source of the parton densities of both beams"},
    {"pdlabel1", &Settings::pdlabel1,
     "`lhapdf` or `nn23lo1` if beam 1 is a hadron; otherwise it has no effect"},
    {"pdlabel2", &Settings::pdlabel2, "The same for beam 2. Two hadrons take the same"},
    {"lhaid", &Settings::lhaid, "LHAPDF number of the set, plus that of its member", 0},
    {"pdf_set", &Settings::pdf_set, "Ours: the set's name or folder, or NAME/MEMBER, in place of `lhaid`"},
};

constexpr SettingRow scales[] = {
    {"fixed_ren_scale", &Settings::fixed_ren_scale, "Use `scale` as the renormalisation scale"},
    {"fixed_fac_scale", BothBeams{}, "Fix both factorisation scales"},
    {"fixed_fac_scale1", &Settings::fixed_fac_scale1, "Use `dsqrt_q2fact1` for beam 1"},
    {"fixed_fac_scale2", &Settings::fixed_fac_scale2, "Use `dsqrt_q2fact2` for beam 2"},
    {"scale", &Settings::scale, "Fixed renormalisation scale", tiny, huge},
    {"dsqrt_q2fact1", &Settings::dsqrt_q2fact1, "Fixed factorisation scale of beam 1", tiny, huge},
    {"dsqrt_q2fact2", &Settings::dsqrt_q2fact2, "Fixed factorisation scale of beam 2", tiny, huge},
    {"dynamical_scale_choice", &Settings::dynamical_scale_choice,
     "Scales that are not fixed: -1 from clustering, 1 sum of ET, 2 sum of mT, 3 half of that, 4 sqrt(shat)",
     -1},
    {"custom_scale", &Settings::custom_scale, "Ours: an expression that takes the place of that choice"},
    {"mix_beam_scales", &Settings::mix_beam_scales,
     "Ours: with clustering, give half of the partons each other's scale, as MadGraph 3.5.7 does and 3.7 "
     "does not"},
    {"sde_strategy", &Settings::sde_strategy,
     "The diagram that guides the clustering is drawn by 1 its square, 2 its propagators, which is faster", 1,
     2},
    {"scalefact", &Settings::scalefact, "Factor on the scales that are not fixed", tiny, huge},
};

constexpr SettingRow single_cuts[] = {
    {"maxjetflavor", &Settings::maxjetflavor, "Heaviest quark that counts as a jet", 0, 6},
    {"ptj", &Settings::ptj, "Least pT of each jet"},
    {"ptjmax", &Settings::ptjmax, "Greatest pT of each jet"},
    {"ptb", &Settings::ptb, "Least pT of each b quark"},
    {"ptbmax", &Settings::ptbmax, "Greatest pT of each b quark"},
    {"pta", &Settings::pta, "Least pT of each photon"},
    {"ptamax", &Settings::ptamax, "Greatest pT of each photon"},
    {"ptl", &Settings::ptl, "Least pT of each charged lepton"},
    {"ptlmax", &Settings::ptlmax, "Greatest pT of each charged lepton"},
    {"ej", &Settings::ej, "Least energy of each jet"},
    {"ejmax", &Settings::ejmax, "Greatest energy of each jet"},
    {"eb", &Settings::eb, "Least energy of each b quark"},
    {"ebmax", &Settings::ebmax, "Greatest energy of each b quark"},
    {"ea", &Settings::ea, "Least energy of each photon"},
    {"eamax", &Settings::eamax, "Greatest energy of each photon"},
    {"el", &Settings::el, "Least energy of each charged lepton"},
    {"elmax", &Settings::elmax, "Greatest energy of each charged lepton"},
    {"etajmin", &Settings::etajmin, "Least absolute rapidity of each jet"},
    {"etaj", &Settings::etaj, "Greatest absolute rapidity of each jet"},
    {"etabmin", &Settings::etabmin, "Least absolute rapidity of each b quark"},
    {"etab", &Settings::etab, "Greatest absolute rapidity of each b quark"},
    {"etaamin", &Settings::etaamin, "Least absolute rapidity of each photon"},
    {"etaa", &Settings::etaa, "Greatest absolute rapidity of each photon"},
    {"etalmin", &Settings::etalmin, "Least absolute rapidity of each charged lepton"},
    {"etal", &Settings::etal, "Greatest absolute rapidity of each charged lepton"},
    {"pt_min_pdg", &Settings::pt_min_pdg, "Least pT by PDG code"},
    {"pt_max_pdg", &Settings::pt_max_pdg, "Greatest pT by PDG code"},
    {"e_min_pdg", &Settings::e_min_pdg, "Least energy by PDG code"},
    {"e_max_pdg", &Settings::e_max_pdg, "Greatest energy by PDG code"},
    {"eta_min_pdg", &Settings::eta_min_pdg, "Least absolute rapidity by PDG code"},
    {"eta_max_pdg", &Settings::eta_max_pdg, "Greatest absolute rapidity by PDG code"},
};

constexpr SettingRow pair_cuts[] = {
    {"drjj", &Settings::drjj, "Least Delta R of two jets"},
    {"drjjmax", &Settings::drjjmax, "Greatest Delta R of two jets"},
    {"drbb", &Settings::drbb, "Least Delta R of two b quarks"},
    {"drbbmax", &Settings::drbbmax, "Greatest Delta R of two b quarks"},
    {"drll", &Settings::drll, "Least Delta R of two charged leptons"},
    {"drllmax", &Settings::drllmax, "Greatest Delta R of two charged leptons"},
    {"draa", &Settings::draa, "Least Delta R of two photons"},
    {"draamax", &Settings::draamax, "Greatest Delta R of two photons"},
    {"drbj", &Settings::drbj, "Least Delta R of a b quark and a jet"},
    {"drbjmax", &Settings::drbjmax, "Greatest Delta R of a b quark and a jet"},
    {"draj", &Settings::draj, "Least Delta R of a photon and a jet"},
    {"drajmax", &Settings::drajmax, "Greatest Delta R of a photon and a jet"},
    {"drjl", &Settings::drjl, "Least Delta R of a jet and a charged lepton"},
    {"drjlmax", &Settings::drjlmax, "Greatest Delta R of a jet and a charged lepton"},
    {"drab", &Settings::drab, "Least Delta R of a photon and a b quark"},
    {"drabmax", &Settings::drabmax, "Greatest Delta R of a photon and a b quark"},
    {"drbl", &Settings::drbl, "Least Delta R of a b quark and a charged lepton"},
    {"drblmax", &Settings::drblmax, "Greatest Delta R of a b quark and a charged lepton"},
    {"dral", &Settings::dral, "Least Delta R of a photon and a charged lepton"},
    {"dralmax", &Settings::dralmax, "Greatest Delta R of a photon and a charged lepton"},
    {"mmjj", &Settings::mmjj, "Least mass of two jets"},
    {"mmjjmax", &Settings::mmjjmax, "Greatest mass of two jets"},
    {"mmbb", &Settings::mmbb, "Least mass of two b quarks"},
    {"mmbbmax", &Settings::mmbbmax, "Greatest mass of two b quarks"},
    {"mmaa", &Settings::mmaa, "Least mass of two photons"},
    {"mmaamax", &Settings::mmaamax, "Greatest mass of two photons"},
    {"mmll", &Settings::mmll, "Least mass of a charged lepton and its antiparticle"},
    {"mmllmax", &Settings::mmllmax, "Greatest mass of a charged lepton and its antiparticle"},
    {"mxx_min_pdg", &Settings::mxx_min_pdg, "Least mass of two particles with this PDG code, of either sign"},
    {"mxx_only_part_antipart", &Settings::mxx_only_part_antipart,
     "Apply `mxx_min_pdg` only to codes of opposite sign"},
    {"ptllmin", &Settings::ptllmin,
     "Least pT of l+ l- of one flavour, and of a neutrino with any other lepton"},
    {"ptllmax", &Settings::ptllmax, "Greatest pT of those pairs"},
};

constexpr SettingRow event_cuts[] = {
    {"dsqrt_shat", &Settings::dsqrt_shat, "Least mass of the whole final state"},
    {"dsqrt_shatmax", &Settings::dsqrt_shatmax, "Greatest mass of the whole final state"},
    {"mmnl", &Settings::mmnl, "Least mass of all leptons together, neutrinos included"},
    {"mmnlmax", &Settings::mmnlmax, "Greatest mass of all leptons together"},
    {"misset", &Settings::misset, "Least pT of the sum of the neutrinos, if there are any"},
    {"missetmax", &Settings::missetmax, "Greatest pT of the sum of the neutrinos"},
    {"ptheavy", &Settings::ptheavy, "Least pT of the hardest particle heavier than 10 GeV, if there is one"},
    {"xptj", &Settings::xptj, "Least pT of the hardest jet"},
    {"xptb", &Settings::xptb, "Least pT of the hardest b quark"},
    {"xpta", &Settings::xpta, "Least pT of the hardest photon"},
    {"xptl", &Settings::xptl, "Least pT of the hardest charged lepton"},
    {"ptj1min", &Settings::ptj1min, "Least pT of jet 1, by falling pT"},
    {"ptj1max", &Settings::ptj1max, "Greatest pT of jet 1"},
    {"ptj2min", &Settings::ptj2min, "Least pT of jet 2, by falling pT"},
    {"ptj2max", &Settings::ptj2max, "Greatest pT of jet 2"},
    {"ptj3min", &Settings::ptj3min, "Least pT of jet 3, by falling pT"},
    {"ptj3max", &Settings::ptj3max, "Greatest pT of jet 3"},
    {"ptj4min", &Settings::ptj4min, "Least pT of jet 4, by falling pT"},
    {"ptj4max", &Settings::ptj4max, "Greatest pT of jet 4"},
    {"cutuse", &Settings::cutuse,
     "0: each of the four hardest jets must pass its cuts above; 1: one of them must", 0, 1},
    {"ptl1min", &Settings::ptl1min, "Least pT of charged lepton 1, by falling pT"},
    {"ptl1max", &Settings::ptl1max, "Greatest pT of charged lepton 1"},
    {"ptl2min", &Settings::ptl2min, "Least pT of charged lepton 2, by falling pT"},
    {"ptl2max", &Settings::ptl2max, "Greatest pT of charged lepton 2"},
    {"ptl3min", &Settings::ptl3min, "Least pT of charged lepton 3, by falling pT"},
    {"ptl3max", &Settings::ptl3max, "Greatest pT of charged lepton 3"},
    {"ptl4min", &Settings::ptl4min, "Least pT of charged lepton 4, by falling pT"},
    {"ptl4max", &Settings::ptl4max, "Greatest pT of charged lepton 4"},
    {"ht2min", &Settings::ht2min, "Least summed pT of the 2 hardest jets"},
    {"ht2max", &Settings::ht2max, "Greatest summed pT of the 2 hardest jets"},
    {"ht3min", &Settings::ht3min, "Least summed pT of the 3 hardest jets"},
    {"ht3max", &Settings::ht3max, "Greatest summed pT of the 3 hardest jets"},
    {"ht4min", &Settings::ht4min, "Least summed pT of the 4 hardest jets"},
    {"ht4max", &Settings::ht4max, "Greatest summed pT of the 4 hardest jets"},
    {"htjmin", &Settings::htjmin, "Least summed pT of all jets"},
    {"htjmax", &Settings::htjmax, "Greatest summed pT of all jets"},
    {"ihtmin", &Settings::ihtmin, "Least summed pT of all jets and b quarks"},
    {"ihtmax", &Settings::ihtmax, "Greatest summed pT of all jets and b quarks"},
    {"xetamin", &Settings::xetamin,
     "Least absolute rapidity of the two hardest jets, in opposite hemispheres"},
    {"deltaeta", &Settings::deltaeta, "Least rapidity gap of the two hardest jets, in opposite hemispheres"},
    {"custom_cut", &Settings::custom_cut, "Ours: an expression that each event must satisfy"},
};

constexpr SettingRow isolation[] = {
    {"ptgmin", &Settings::ptgmin,
     "If positive, photons are isolated and have this least pT; `pta` and `draj` are dropped"},
    {"r0gamma", &Settings::r0gamma, "Radius of the isolation cone", 0, 3},
    {"xn", &Settings::xn, "Exponent of its profile"},
    {"epsgamma", &Settings::epsgamma, "Summed pT allowed in the whole cone, over the photon's"},
    {"isoem", &Settings::isoem, "Isolate photons from charged leptons and from each other too"},
};

constexpr SettingRow decays[] = {
    {"bwcutoff", &Settings::bwcutoff, "A resonance is on shell within this many widths of its mass", tiny},
    {"small_width_treatment", &Settings::small_width_treatment,
     "A decay chain's resonance is at least this share of its mass wide; the cross section is that of its "
     "true width",
     0, 0.1},
    {"cut_decays", &Settings::cut_decays,
     "Apply the cuts on single particles and pairs to the products of a decay chain"},
};

constexpr SettingRow merging[] = {
    {"ickkw", &Settings::ickkw,
     "1 for MLM merging: reweights alpha_s and the densities, and writes clustering scales", 0, 1},
    {"xqcut", &Settings::xqcut,
     "Least clustering scale of a jet; if positive, `drjj` and `drjl` are dropped"},
    {"auto_ptj_mjj", &Settings::auto_ptj_mjj, "With `xqcut`, set `ptj` and `mmjj` to it"},
    {"alpsfact", &Settings::alpsfact, "Factor on the scale of each emission's alpha_s; 1 with `use_syst`",
     tiny, huge},
    {"asrwgtflavor", &Settings::asrwgtflavor, "Heaviest quark whose emissions are reweighted", 0, 6},
    {"pdfwgt", &Settings::pdfwgt, "Reweight the parton densities"},
    {"clusinfo", &Settings::clusinfo, "Write each event's `<clustering>`"},
    {"chcluster", &Settings::chcluster, "Cluster along the diagram of the event's channel alone"},
    {"ktscheme", &Settings::ktscheme, "Measure of the clustering: 1 kT, 2 Pythia's pT", 1, 2},
    {"d", &Settings::d, "Radius in that kT", tiny, huge},
    {"xmtcentral", &Settings::xmtcentral, "Least central scale of the clustered event"},
    {"ktdurham", &Settings::ktdurham, "CKKW-L: least kT between partons, and to hadron beams"},
    {"dparameter", &Settings::dparameter, "Radius in that kT"},
    {"ptlund", &Settings::ptlund, "CKKW-L: least evolution pT of Pythia's shower"},
    {"pdgs_for_merging_cut", &Settings::pdgs_for_merging_cut, "The partons of those two cuts"},
};

constexpr SettingRow refused[] = {
    {"nb_proton1", Refused{"1"}, "ion beams"},
    {"nb_proton2", Refused{"1"}, "ion beams"},
    {"nb_neutron1", Refused{"0"}, "ion beams"},
    {"nb_neutron2", Refused{"0"}, "ion beams"},
    {"mass_ion1", Refused{"-1"}, "ion beams"},
    {"mass_ion2", Refused{"-1"}, "ion beams"},
    {"boost_event", Refused{"False"}, "boosted events"},
    {"custom_fcts", Refused{""}, "Fortran hooks (`custom_cut` and `custom_scale` take their place)"},
    {"gridrun", Refused{"False"}, "jobs within MadEvent's own gridpacks"},
    {"fixed_extra_scale", Refused{"False"}, extra_scale},
    {"mue_over_ref", Refused{"1"}, extra_scale},
};

constexpr SettingRow inert[] = {
    {"run_tag", Inert{}, bookkeeping},
    {"keep_log", Inert{}, bookkeeping},
    {"bypass_check", Inert{}, bookkeeping},
    {"python_seed", Inert{}, bookkeeping},
    {"gseed", Inert{}, bookkeeping},
    {"nhel", Inert{}, integration},
    {"mc_grouped_subproc", Inert{}, integration},
    {"job_strategy", Inert{}, integration},
    {"hard_survey", Inert{}, integration},
    {"tmin_for_channel", Inert{}, integration},
    {"second_refine_treshold", Inert{}, integration},
    {"survey_splitting", Inert{}, integration},
    {"survey_nchannel_per_job", Inert{}, integration},
    {"refine_evt_by_job", Inert{}, integration},
    {"issgridfile", Inert{}, integration},
    {"limhel", Inert{}, integration},
    {"hel_recycling", Inert{}, fortran},
    {"hel_filtering", Inert{}, fortran},
    {"hel_splitamp", Inert{}, fortran},
    {"hel_zeroamp", Inert{}, fortran},
    {"global_flag", Inert{}, fortran},
    {"aloha_flag", Inert{}, fortran},
    {"matrix_flag", Inert{}, fortran},
    {"vector_size", Inert{}, fortran},
    {"nb_warp", Inert{}, fortran},
    {"vecsize_memmax", Inert{}, fortran},
    {"cudacpp_backend", Inert{}, plug_in},
    {"cudacpp_bldall", Inert{}, plug_in},
    {"cudacpp_helinl", Inert{}, plug_in},
    {"cudacpp_hrdcod", Inert{}, plug_in},
    {"floating_type", Inert{}, plug_in},
    {"reweight_pdf", Inert{}, next_order},
    {"pdf_set_min", Inert{}, next_order},
    {"pdf_set_max", Inert{}, next_order},
    {"sys_scalefact", Inert{}, variations},
    {"sys_alpsfact", Inert{}, variations},
    {"sys_matchscale", Inert{}, variations},
    {"sys_pdf", Inert{}, variations},
    {"sys_scalecorrelation", Inert{}, variations},
    {"highestmult", Inert{}, detail},
    {"mue_ref_fixed", Inert{}, detail},
    {"ievo_eva", Inert{}, detail},
    {"evaorder", Inert{}, detail},
    {"eva_xcut", Inert{}, detail},
    {"lhe_version", Inert{}, "Files are of version 3, which readers of the earlier ones accept"},
    {"fixed_couplings", Inert{}, "Form factors always follow the event's momenta"},
    {"frame_id", Inert{}, "MadEvent derives it from `me_frame`"},
    {"ptonium", Inert{}, "Unused by MadGraph too"},
    {"etaonium", Inert{}, "Unused by MadGraph too"},
};

constexpr SettingSection sections[] = {
    {"Run", run},
    {"Weights", weights},
    {"Beams", beams},
    {"Scales", scales},
    {"Cuts on single particles", single_cuts, true},
    {"Cuts on pairs", pair_cuts, true},
    {"Cuts on the event", event_cuts, true},
    {"Photon isolation", isolation},
    {"Resonances", decays},
    {"Jet merging", merging},
    {"Refused", refused},
    {"Inert", inert},
};

}  // namespace

std::span<const SettingSection> setting_sections() { return sections; }

const SettingRow* find_setting(std::string_view name) {
  for (const SettingSection& section : sections) {
    for (const SettingRow& row : section.rows) {
      if (row.name == name) return &row;
    }
  }
  return nullptr;
}

}  // namespace ampforge::generator
