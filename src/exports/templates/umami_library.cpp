// MadGraph7's UMAMI. Ahead of this stand dropin/entry_points.h and the `description`.
extern "C" {

int umami_get_meta(int key, void* result) { return ampforge_umami_get_meta(description, key, result); }

int umami_supported_inputs(const bool** flags, int* count) {
  return ampforge_umami_supported_inputs(flags, count);
}

int umami_required_inputs(const bool** flags, int* count) {
  return ampforge_umami_required_inputs(flags, count);
}

int umami_supported_outputs(const bool** flags, int* count) {
  return ampforge_umami_supported_outputs(description, flags, count);
}

int umami_initialize(void** handle, const char* param_card) {
  return ampforge_umami_initialize(description, handle, param_card);
}

int umami_set_parameter(void* handle, const char* name, double real, double imaginary) {
  return ampforge_umami_set_parameter(handle, name, real, imaginary);
}

int umami_get_parameter(void* handle, const char* name, double* real, double* imaginary) {
  return ampforge_umami_get_parameter(handle, name, real, imaginary);
}

int umami_matrix_element(void* handle, size_t count, size_t stride, size_t offset, size_t input_count,
                         const int* input_keys, const void* const* inputs, size_t output_count,
                         const int* output_keys, void* const* outputs) {
  return ampforge_umami_matrix_element(handle, count, stride, offset, input_count, input_keys, inputs,
                                       output_count, output_keys, outputs);
}

int umami_free(void* handle) { return ampforge_umami_free(handle); }
}
