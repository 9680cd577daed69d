/* What exported libraries call in libampforge.so. They outlive releases, so these functions only ever gain
 * company. `description` is the text of a dropin::Description. */
#ifndef AMPFORGE_ENTRY_POINTS
#define AMPFORGE_ENTRY_POINTS

#include <stddef.h>

extern "C" {

/* MadEvent's bridge has no status, so these print the cause of a failure and end the program. */
void* ampforge_bridge_create(const char* description, int events, int particles, int components);
void ampforge_bridge_delete(void* bridge);
/* `diagrams` and `merging_channels` count from 1, with 0 for none, and may be null. */
void ampforge_bridge_evaluate(void* bridge, const double* momenta, const double* g_s,
                              const double* helicity_random, const double* flow_random, const int* diagrams,
                              const int* merging_channels, double* values, int* helicities, int* flows);
void ampforge_bridge_count_helicities(void* bridge, unsigned* possible, unsigned* all);

/* As the functions of UMAMI 1.3 without the prefix. They print the cause of an unspecified error. */
int ampforge_umami_get_meta(const char* description, int key, void* result);
int ampforge_umami_supported_inputs(const bool** flags, int* count);
int ampforge_umami_required_inputs(const bool** flags, int* count);
int ampforge_umami_supported_outputs(const char* description, const bool** flags, int* count);
int ampforge_umami_initialize(const char* description, void** handle, const char* param_card);
int ampforge_umami_set_parameter(void* handle, const char* name, double real, double imaginary);
int ampforge_umami_get_parameter(void* handle, const char* name, double* real, double* imaginary);
int ampforge_umami_matrix_element(void* handle, size_t count, size_t stride, size_t offset,
                                  size_t input_count, const int* input_keys, const void* const* inputs,
                                  size_t output_count, const int* output_keys, void* const* outputs);
int ampforge_umami_free(void* handle);
}

#endif
