/* Tree-level matrix elements: the C interface of libampforge. docs/library.md is its manual.
 * Momenta are E, px, py, pz in GeV. Particles count from 0, in the order of the process.
 * Any function may be called from any thread, and one handle from several at once.
 * In every struct, zero or NULL is the default of each field that has one. */
#ifndef AMPFORGE_H
#define AMPFORGE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What functions that can fail return. */
enum { AMPFORGE_OK = 0, AMPFORGE_FAILED = 1, AMPFORGE_BAD_INPUT = 2 };

/* Why this thread's last failed call failed. */
const char* ampforge_error(void);
const char* ampforge_version(void);

/* A model with the values of its parameters. */
typedef struct ampforge_model ampforge_model;

/* `name` is NAME or the folder of a UFO, with an optional -RESTRICTION; NULL is "sm". `param_card` may be
 * NULL. */
int ampforge_model_load(const char* name, const char* param_card, int complex_mass_scheme,
                        ampforge_model** model);
/* `name` is as in MadGraph's `set`: "mt", "mass 6". Matrix elements that exist keep the old value. */
int ampforge_model_set(ampforge_model* model, const char* name, double value);
/* Any of the model's parameters, derived ones too. `imaginary` may be NULL. */
int ampforge_model_get(const ampforge_model* model, const char* name, double* real, double* imaginary);
void ampforge_model_free(ampforge_model* model);

typedef struct {
  const char* subprocess; /* Of a process with labels such as p and j, the one wanted: "u u~ > t t~". */
  const char* device;     /* "cpu" (default), "cuda" or "auto". */
  const char* precision;  /* "f64" (default), "mixed" or "f32". The arrays are always double. */
  int threads;            /* For each call. By default only the caller's; -1 for all cores. */
  int unchecked;          /* Lets momenta off shell, and results that are not finite, pass. */
} ampforge_options;

/* The squared matrix element of one subprocess. */
typedef struct ampforge_me ampforge_me;

/* `model` is NULL for the Standard Model, and may be freed afterwards. `options` may be NULL. */
int ampforge_me_create(const ampforge_model* model, const char* process, const ampforge_options* options,
                       ampforge_me** me);
void ampforge_me_free(ampforge_me* me);

/* These counts are 0 for NULL. */
int ampforge_me_particles(const ampforge_me* me);
int ampforge_me_incoming(const ampforge_me* me);
/* An entry for each particle; either array may be NULL. */
int ampforge_me_describe(const ampforge_me* me, int* pdg_codes, double* masses);

/* Component mu of particle i in event e is the double at
 *     (e / page_events) * page + (e % page_events) * event + i * particle + mu * component,
 * or, if page_events is 0, at e * event + ... All zeros mean rows: [event][particle][mu]. */
typedef struct {
  ptrdiff_t event, particle, component;
  size_t page_events;
  ptrdiff_t page;
} ampforge_layout;

/* [particle][mu][event], with `length` doubles in a column. */
ampforge_layout ampforge_columns(size_t length);
/* [page][particle][mu][event], with `lanes` events on a page. */
ampforge_layout ampforge_aosoa(int particles, size_t lanes);

/* The arrays of one call. All but the momenta are dense, and may be NULL. For a handle on the GPU, each may
 * be in the host's memory or in the GPU's. */
typedef struct {
  size_t events;
  const double* momenta;
  ampforge_layout layout;
  const double* alpha_s; /* [event]; by default the param card's. */
  const double* scale;   /* [event] in GeV, for models with running couplings. */
  /* [event], uniform from 0 to 1. The first draws `helicities`, and the second `colours`. */
  const double* helicity_random;
  const double* colour_random;

  /* [event] in GeV^(8 - 2 particles): summed over final and averaged over initial spins and colours, and
   * divided by n! for n identical final particles. */
  double* values;
  int* helicities;             /* [event][particle]; a fermion's are -1 and 1. */
  int* colours;                /* [event][particle][2]: Les Houches colour and anticolour tags. */
  double* colour_correlations; /* [event][i][j]: <M| T_i . T_j |M>, normalised as `values`. */
  double* spin_correlations;   /* [event][particle][mu][nu]: B^{mu nu} of gluons and photons, else zeros. */

  void* stream; /* The CUDA stream that fills the arrays on the GPU. The call waits for it. */
} ampforge_batch;

/* Returns when the results are there. After an error, some of them may have been written. */
int ampforge_me_evaluate(const ampforge_me* me, const ampforge_batch* batch);

/* Writes rows of seeded RAMBO points in their rest frame, into the host's memory. `energy` is ignored for a
 * decay. `weights`, which may be NULL, gets each point's phase-space volume. */
int ampforge_me_random_momenta(const ampforge_me* me, size_t events, double energy, uint32_t seed,
                               double* momenta, double* weights);

#ifdef __cplusplus
}
#endif

#endif
