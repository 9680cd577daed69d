// MadEvent's Fortran bridge. Ahead of this stand dropin/entry_points.h, the `description` and
// HAS_MERGING_CHANNELS.

// The argument came with MadGraph 3.7.1, under the same function names.
#if HAS_MERGING_CHANNELS
#define MERGING_PARAMETER const int *merging_channels,
#define MERGING_ARGUMENT merging_channels,
#else
#define MERGING_PARAMETER
#define MERGING_ARGUMENT
static const int* const merging_channels = nullptr;
#endif

extern "C" {

void fbridgecreate_(void** bridge, const int* events, const int* particles, const int* components) {
  *bridge = ampforge_bridge_create(description, *events, *particles, *components);
}

void fbridgedelete_(void** bridge) { ampforge_bridge_delete(*bridge); }

// MadEvent's first call only lets a library look for helicities that vanish, which ampforge knows.
void fbridgesequence_(void** bridge, const double* momenta, const double* g_s, const double* helicity_random,
                      const double* flow_random, const int* diagrams, MERGING_PARAMETER double* values,
                      int* helicities, int* flows, const char* only_looks) {
  if (*only_looks != 0) return;
  ampforge_bridge_evaluate(*bridge, momenta, g_s, helicity_random, flow_random, diagrams, merging_channels,
                           values, helicities, flows);
}

void fbridgesequence_nomultichannel_(void** bridge, const double* momenta, const double* g_s,
                                     const double* helicity_random, const double* flow_random,
                                     MERGING_PARAMETER double* values, int* helicities, int* flows,
                                     const char* only_looks) {
  fbridgesequence_(bridge, momenta, g_s, helicity_random, flow_random, nullptr, MERGING_ARGUMENT values,
                   helicities, flows, only_looks);
}

void fbridgegetngoodhel_(void** bridge, unsigned* possible, unsigned* all) {
  ampforge_bridge_count_helicities(*bridge, possible, all);
}
}
