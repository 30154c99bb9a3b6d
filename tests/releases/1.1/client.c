/* A program written for Weft 1.1, which calls each function that it adds. It is built on that
 * release's headers, and is never edited. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

#define EXPECT(condition) expect(condition, #condition)
#define NUMBERS(...) \
  (const double[]){__VA_ARGS__}, (int64_t)(sizeof((double[]){__VA_ARGS__}) / sizeof(double))
#define VECTOR(...) vector_of(NUMBERS(__VA_ARGS__))
#define HOLDS(array, ...) holds(array, AS_IT_IS, NUMBERS(__VA_ARGS__))
#define HOLDS_BUT_FOR_SIGNS(array, ...) holds(array, AS_MAGNITUDES, NUMBERS(__VA_ARGS__))
#define BOTH_HOLD(array, other, ...) (HOLDS(array, __VA_ARGS__) && HOLDS(other, __VA_ARGS__))

/* Holds an enumeration to the name and the place of one of its values. */
#define EXPECT_NAME(Type, value, name)                  \
  do {                                                  \
    int32_t found = 0;                                  \
    check(Type##_FromName(name, &found));               \
    EXPECT(found == (value));                           \
    EXPECT(strcmp(Type##_GetName(value), (name)) == 0); \
    EXPECT(Type##_GetCount() >= (value));               \
  } while (0)

enum { MOST_ARRAYS = 256, MOST_NUMBERS = 16 };
enum Reading { AS_IT_IS, AS_MAGNITUDES };

static WeftStream* stream;
static WeftArray* arrays[MOST_ARRAYS];
static int array_count;

static void expect(int is_true, const char* what) {
  if (!is_true) {
    fprintf(stderr, "no longer true: %s\n", what);
    exit(1);
  }
}

static void check(WeftError* error) {
  expect(error == NULL, WeftError_GetMessage(error));
}

/* Releases the error. */
static WeftErrorCode code_of(WeftError* error) {
  const WeftErrorCode code = error != NULL ? WeftError_GetCode(error) : 0;
  WeftError_Release(error);
  return code;
}

/* A place for a handle that main() releases. */
static WeftArray** slot(void) {
  EXPECT(array_count < MOST_ARRAYS);
  return &arrays[array_count++];
}

static const WeftArray* from_host(WeftDType dtype, const int64_t* shape, int32_t ndim,
                                  const void* data, uint64_t nbytes) {
  WeftArray** out = slot();
  check(WeftArray_FromHost(stream, dtype, shape, ndim, data, nbytes, out));
  return *out;
}

static const WeftArray* vector_of(const double* numbers, int64_t count) {
  return from_host(WEFT_DTYPE_FLOAT64, &count, 1, numbers, (uint64_t)count * sizeof *numbers);
}

static const WeftArray* matrix(double a, double b, double c, double d) {
  const double numbers[] = {a, b, c, d};
  const int64_t shape[] = {2, 2};
  return from_host(WEFT_DTYPE_FLOAT64, shape, 2, numbers, sizeof numbers);
}

static const WeftArray* scalar(double value) {
  WeftArray** out = slot();
  check(WeftArray_Scalar(WEFT_DTYPE_FLOAT64, &value, WEFT_SCALAR_WEAK, out));
  return *out;
}

/* A destination for the same call, with values that no result has. */
static const WeftArray* blank_like(const WeftArray* x) {
  double filler[MOST_NUMBERS];
  for (int i = 0; i < MOST_NUMBERS; ++i) {
    filler[i] = 77;
  }
  EXPECT(WeftArray_GetNBytes(x) <= sizeof filler);
  return from_host(WeftArray_GetDType(x), WeftArray_GetShape(x), WeftArray_GetNDim(x), filler,
                   WeftArray_GetNBytes(x));
}

static double magnitude(double value) {
  return value < 0 ? -value : value;
}

/* Takes int64, float64, and complex128 as pairs. The last bits may differ. */
static int holds(const WeftArray* x, enum Reading reading, const double* wanted, int64_t count) {
  union {
    double floats[MOST_NUMBERS];
    int64_t integers[MOST_NUMBERS];
  } found;
  const uint64_t nbytes = (uint64_t)count * sizeof *wanted;
  if (nbytes > sizeof found || WeftArray_GetNBytes(x) != nbytes) {
    return 0;
  }
  check(WeftArray_ToHost(x, &found, nbytes));
  const int is_integer = WeftArray_GetDType(x) == WEFT_DTYPE_INT64;
  int matches = 0;
  for (int64_t i = 0; i < count; ++i) {
    const double value = is_integer ? (double)found.integers[i] : found.floats[i];
    matches += magnitude((reading == AS_MAGNITUDES ? magnitude(value) : value) - wanted[i]) < 1e-9;
  }
  return matches == count;
}

static void use_names(void) {
  EXPECT_NAME(WeftArchiveFormat, WEFT_ARCHIVE_FORMAT_NPZ, "npz");
  EXPECT_NAME(WeftConvolveEdge, WEFT_CONVOLVE_EDGE_MIRROR, "mirror");
  EXPECT_NAME(WeftConvolveMode, WEFT_CONVOLVE_MODE_SAME, "same");
  EXPECT_NAME(WeftDType, WEFT_DTYPE_COMPLEX128, "complex128");
  EXPECT_NAME(WeftFFTKind, WEFT_FFT_KIND_RFFT, "rfft");
  EXPECT_NAME(WeftFFTNorm, WEFT_FFT_NORM_ORTHO, "ortho");
  EXPECT_NAME(WeftOp, WEFT_OP_COMPLEX, "complex");
  EXPECT_NAME(WeftPadMode, WEFT_PAD_MODE_LINEAR_RAMP, "linear_ramp");
}

struct Cache {
  WeftArray* array;
  int deletions;
};

static void empty_cache(void* context) {
  struct Cache* cache = context;
  WeftArray_Release(cache->array);
  cache->array = NULL;
}

static void count_deletion(void* context) {
  struct Cache* cache = context;
  ++cache->deletions;
}

static void use_pressure(const WeftDevice* device) {
  static const double zeros[1 << 17];
  const int64_t count = 1 << 17;
  struct Cache cache = {NULL, 0};
  WeftPressureHook* hook = NULL;
  check(
      WeftArray_FromHost(stream, WEFT_DTYPE_FLOAT64, &count, 1, zeros, sizeof zeros, &cache.array));
  check(WeftPressureHook_Create(empty_cache, count_deletion, &cache, &hook));
  WeftPressureHook_Retain(hook);
  WeftPressureHook_Release(hook);

  const uint64_t limit = WeftDevice_GetPoolLimit(device);
  check(WeftDevice_SetPoolLimit(device, sizeof zeros + (sizeof zeros / 2)));
  from_host(WEFT_DTYPE_FLOAT64, &count, 1, zeros, sizeof zeros);
  check(WeftDevice_SetPoolLimit(device, limit));
  EXPECT(cache.array == NULL && cache.deletions == 0);

  WeftPressureHook_Release(hook);
  check(WeftDevice_Synchronize(device));
  EXPECT(cache.deletions == 1);
}

/* How many kernels the calls take is no promise. */
static void use_flush(const WeftDevice* device) {
  const uint64_t flags = WeftStream_GetFusionFlags(stream);
  check(WeftStream_SetFusionFlags(stream, WEFT_FUSION_AT_ONCE | WEFT_FUSION_COLLECTED_HANDLES));
  EXPECT(WeftStream_GetFusionFlags(stream) ==
         (WEFT_FUSION_AT_ONCE | WEFT_FUSION_COLLECTED_HANDLES));
  const WeftArray* x = VECTOR(1, 2, 3);
  WeftArray** squares = slot();
  const uint64_t before = WeftDevice_GetKernelCount(device);
  check(WeftArray_Unary(WEFT_OP_SQUARE, x, squares));
  check(WeftStream_Flush(stream));
  EXPECT(WeftDevice_GetKernelCount(device) > before);
  EXPECT(HOLDS(*squares, 1, 4, 9));
  check(WeftStream_SetFusionFlags(stream, flags));
}

static void use_fusion_scope(void) {
  double own[] = {1, 2, 3};
  const int64_t count = 3;
  WeftDevice* cpu = NULL;
  WeftArray* x = NULL;
  check(WeftDevice_Open("cpu", &cpu));
  const WeftStream* host = WeftDevice_GetDefaultStream(cpu);
  check(WeftArray_Wrap(host, WEFT_DTYPE_FLOAT64, &count, NULL, 1, own, 0, NULL, NULL, &x));
  check(WeftStream_BeginFusion(host));
  check(WeftArray_BinaryInto(WEFT_OP_ADD, x, x, x));
  check(WeftArray_BinaryInto(WEFT_OP_MULTIPLY, x, x, x));
  check(WeftStream_EndFusion(host));
  EXPECT(own[0] == 4 && own[1] == 16 && own[2] == 36);
  WeftArray_Release(x);
  WeftDevice_Release(cpu);
}

static void use_complex(void) {
  WeftArray** z = slot();
  WeftArray** angles = slot();
  WeftArray** parts = slot();
  check(WeftArray_Binary(WEFT_OP_COMPLEX, VECTOR(3, 0), VECTOR(0, -2), z));
  EXPECT(WeftArray_GetDType(*z) == WEFT_DTYPE_COMPLEX128 && HOLDS(*z, 3, 0, 0, -2));
  check(WeftArray_Unary(WEFT_OP_ANGLE, *z, angles));
  EXPECT(HOLDS(*angles, 0, -1.5707963267949));
  check(WeftArray_Parts(*z, parts));
  check(WeftArray_CopyInto(matrix(5, 6, 7, 8), *parts));
  EXPECT(HOLDS(*z, 5, 6, 7, 8));
}

static void use_unique(void) {
  const int64_t quiet_nan = INT64_C(0x7ff8000000000000);
  const int64_t nan_zero_nan_zero[] = {quiet_nan, 0, quiet_nan, 0};
  const int64_t count = 4;
  const WeftArray* x =
      from_host(WEFT_DTYPE_FLOAT64, &count, 1, nan_zero_nan_zero, sizeof nan_zero_nan_zero);
  WeftArray** first = slot();
  WeftArray** counts = slot();
  check(WeftArray_UniqueWith(x, WEFT_UNIQUE_NANS_APART, NULL, first, NULL, counts));
  EXPECT(HOLDS(*first, 1, 0, 2) && HOLDS(*counts, 2, 1, 1));

  const WeftArray* places = *first;
  const WeftArray* into = VECTOR(0, 0, 0);
  check(WeftArray_ScatterInto(WEFT_SCATTER_SET, VECTOR(7, 8, 9), &places, 1, 0, WEFT_INDEX_UNIQUE,
                              into));
  EXPECT(HOLDS(into, 8, 7, 9));
}

static void use_fft(const WeftDevice* device) {
  const WeftArray* x = VECTOR(1, 2, 4);
  const int64_t length = 4;
  const int32_t axis = -1;
  const WeftFFTOptions ortho = {sizeof ortho, WEFT_FFT_NORM_ORTHO, 0};
  WeftArray** spectrum = slot();
  WeftError* error = WeftArray_FFT(WEFT_FFT_KIND_RFFT, x, &length, &axis, 1, &ortho, spectrum);

  const int is_cpu = WeftDevice_GetKind(device) == WEFT_DEVICE_KIND_CPU;
  WeftText* text = NULL;
  if (code_of(WeftLibrary_Describe(is_cpu ? WEFT_LIBRARY_FFTW : WEFT_LIBRARY_CUFFT, &text)) != 0) {
    EXPECT(code_of(error) == WEFT_ERROR_UNSUPPORTED);
    return;
  }
  WeftText_Release(text);
  check(error);
  EXPECT(HOLDS(*spectrum, 3.5, 0, -1.5, -1, 1.5, 0));
  const WeftArray* into = VECTOR(77, 77, 77, 77);
  check(WeftArray_FFTInto(WEFT_FFT_KIND_IRFFT, *spectrum, NULL, NULL, WEFT_ALL_AXES, NULL, into));
  EXPECT(HOLDS(into, 0.5, 1, 2, 0));
}

static void use_frequencies(void) {
  WeftArray** hertz = slot();
  WeftArray** centred = slot();
  check(WeftArray_FFTFreq(stream, WEFT_DTYPE_FLOAT64, 5, 0.1, 0, hertz));
  EXPECT(HOLDS(*hertz, 0, 2, 4, -4, -2));
  const WeftArray* into = VECTOR(77, 77, 77);
  check(WeftArray_FFTFreqInto(4, 0.5, WEFT_FFT_FREQ_REAL, into));
  EXPECT(HOLDS(into, 0, 0.5, 1));

  check(WeftArray_FFTShift(*hertz, NULL, WEFT_ALL_AXES, 0, centred));
  EXPECT(HOLDS(*centred, -4, -2, 0, 2, 4));
  into = blank_like(*hertz);
  check(WeftArray_FFTShiftInto(*centred, NULL, WEFT_ALL_AXES, WEFT_FFT_SHIFT_INVERSE, into));
  EXPECT(HOLDS(into, 0, 2, 4, -4, -2));
}

static void use_filters(void) {
  const WeftArray* x = VECTOR(1, 2, 4);
  const WeftArray* taps = VECTOR(1, 10);
  WeftArray** out = slot();
  check(WeftArray_Convolve(x, &taps, 1, scalar(5), NULL, 0, NULL, out));
  EXPECT(HOLDS(*out, 51, 12, 24, 45));
  const WeftConvolveOptions options = {sizeof options,
                                       WEFT_CONVOLVE_CORRELATE | WEFT_CONVOLVE_DIRECT,
                                       WEFT_CONVOLVE_MODE_SAME, WEFT_CONVOLVE_EDGE_MIRROR};
  const int32_t axis = 0;
  const WeftArray* into = blank_like(x);
  check(WeftArray_ConvolveInto(x, &taps, 1, NULL, &axis, 1, &options, into));
  EXPECT(HOLDS(into, 12, 21, 42));

  const double decay[] = {2, 0, 0, 2, -1, 0};
  WeftArray** state = slot();
  out = slot();
  check(WeftArray_SosFilter(x, NULL, 0, decay, 1, out, state));
  EXPECT(HOLDS(*out, 1, 2.5, 5.25) && HOLDS(*state, 2.625, 0));
  check(WeftArray_SosFilterInto(x, *state, 0, decay, 1, into, *state));
  EXPECT(HOLDS(into, 3.625, 3.8125, 5.90625) && HOLDS(*state, 2.953125, 0));
}

static void use_padding(void) {
  const WeftArray* x = VECTOR(1, 2, 4);
  const int64_t widths[] = {2, 1};
  WeftArray** out = slot();
  check(WeftArray_Pad(x, scalar(9), widths, 2, WEFT_PAD_MODE_CONSTANT, NULL, out));
  EXPECT(HOLDS(*out, 9, 9, 1, 2, 4, 9));

  const WeftArray* into = blank_like(*out);
  const WeftPadOptions odd = {sizeof odd, WEFT_PAD_ODD, NULL, 0, 0};
  check(WeftArray_PadInto(x, NULL, widths, 2, WEFT_PAD_MODE_REFLECT, &odd, into));
  EXPECT(HOLDS(into, -2, 0, 1, 2, 4, 6));
  const int64_t nearest = 2;
  const WeftPadOptions near = {sizeof near, 0, &nearest, 1, 0};
  check(WeftArray_PadInto(x, NULL, widths, 2, WEFT_PAD_MODE_MEAN, &near, into));
  EXPECT(HOLDS(into, 1.5, 1.5, 1, 2, 4, 3));
}

static void use_samples(void) {
  const WeftArray* places = VECTOR(0, 3, 11.5);
  const WeftArray* knots = VECTOR(1, 2, 4);
  const WeftArray* values = VECTOR(1, 4, 16);
  const WeftArray* into = blank_like(places);
  WeftArray** out = slot();
  check(WeftArray_Interp(places, knots, values, scalar(-1), NULL, NULL, out));
  EXPECT(HOLDS(*out, -1, 10, 16));
  const WeftInterpOptions periodic = {sizeof periodic, 5, WEFT_DTYPE_FLOAT64, 0};
  check(WeftArray_InterpInto(places, knots, values, NULL, NULL, &periodic, into));
  EXPECT(HOLDS(into, 8.5, 10, 2.5));

  out = slot();
  check(WeftArray_Gradient(values, NULL, 0, 1, out));
  EXPECT(HOLDS(*out, 3, 7.5, 12));
  check(WeftArray_GradientInto(values, knots, 0, 2, into));
  EXPECT(HOLDS(into, 2, 4, 8));
}

static void use_products(void) {
  const WeftArray* operands[] = {matrix(1, 2, 3, 4), matrix(0, 1, 10, 0)};
  WeftArray** out = slot();
  check(WeftArray_Einsum("ij,jk", operands, 2, NULL, out));
  const WeftArray* into = blank_like(*out);
  check(WeftArray_EinsumInto("ij,jk->ik", operands, 2, NULL, into));
  EXPECT(BOTH_HOLD(*out, into, 20, 1, 40, 3));

  out = slot();
  check(WeftArray_Diagonal(operands[0], 1, 0, 1, out));
  EXPECT(HOLDS(*out, 3));
}

static void use_solvers(void) {
  const WeftArray* a = matrix(1, 2, 4, 4);
  const WeftArray* b = VECTOR(5, 12);
  const WeftArray* into = blank_like(b);
  WeftArray** out = slot();
  check(WeftArray_Solve(a, b, 0, NULL, out));
  EXPECT(HOLDS(*out, 1, 2));
  check(WeftArray_SolveInto(a, b, WEFT_SOLVE_LOWER | WEFT_SOLVE_UNIT_DIAGONAL, NULL, into));
  EXPECT(HOLDS(into, 5, -8));

  out = slot();
  into = blank_like(a);
  check(WeftArray_Inverse(a, NULL, out));
  check(WeftArray_InverseInto(a, NULL, into));
  EXPECT(BOTH_HOLD(*out, into, -1, 0.5, 1, -0.25));

  out = slot();
  check(WeftArray_Cholesky(matrix(4, 99, 2, 10), 0, NULL, out));
  EXPECT(HOLDS(*out, 2, 0, 1, 3));
  check(WeftArray_CholeskyInto(matrix(4, 2, 99, 10), WEFT_HERMITIAN_UPPER, NULL, into));
  EXPECT(HOLDS(into, 2, 1, 0, 3));
}

static void use_singular_matrix(void) {
  const WeftArray* a = matrix(1, 2, 2, 4);
  const int64_t unset = 77;
  const WeftArray* status = from_host(WEFT_DTYPE_INT64, NULL, 0, &unset, sizeof unset);
  check(WeftArray_Inverse(a, status, slot()));
  EXPECT(HOLDS(status, 1));
  /* A GPU reports it at the wait. */
  WeftError* error = WeftArray_Inverse(a, NULL, slot());
  EXPECT(code_of(error != NULL ? error : WeftStream_Synchronize(stream)) == WEFT_ERROR_SINGULAR);

  const WeftArray* b = VECTOR(5, 10);
  WeftArray** out[] = {slot(), slot(), slot()};
  check(WeftArray_LeastSquares(a, b, 1e-6, out[0], out[1], out[2]));
  const WeftArray* into[] = {blank_like(*out[0]), blank_like(*out[1]), blank_like(*out[2])};
  check(WeftArray_LeastSquaresInto(a, b, 1e-6, into[0], into[1], into[2]));
  EXPECT(BOTH_HOLD(*out[0], into[0], 1, 2));
  EXPECT(BOTH_HOLD(*out[1], into[1], 1));
  EXPECT(BOTH_HOLD(*out[2], into[2], 5, 0));
}

static void use_determinant(void) {
  const WeftArray* a = matrix(1, 2, 4, 4);
  WeftArray** out[] = {slot(), slot(), slot()};
  check(WeftArray_Determinant(a, out[0], out[1], out[2]));
  const WeftArray* into[] = {blank_like(*out[0]), blank_like(*out[1]), blank_like(*out[2])};
  check(WeftArray_DeterminantInto(a, into[0], into[1], into[2]));
  EXPECT(BOTH_HOLD(*out[0], into[0], -4));
  EXPECT(BOTH_HOLD(*out[1], into[1], -1));
  EXPECT(BOTH_HOLD(*out[2], into[2], 1.3862943611199));
}

static void use_lu(void) {
  const WeftArray* a = matrix(1, 2, 4, 4);
  WeftArray** out[] = {slot(), slot(), slot()};
  check(WeftArray_LU(a, out[0], out[1], out[2]));
  const WeftArray* into[] = {blank_like(*out[0]), blank_like(*out[1]), blank_like(*out[2])};
  check(WeftArray_LUInto(a, into[0], into[1], into[2]));
  EXPECT(BOTH_HOLD(*out[0], into[0], 1, 0));
  EXPECT(BOTH_HOLD(*out[1], into[1], 1, 0, 0.25, 1));
  EXPECT(BOTH_HOLD(*out[2], into[2], 4, 4, 0, 1));
}

static void use_qr(void) {
  const double numbers[] = {3, 4};
  const int64_t shape[] = {2, 1};
  const WeftArray* a = from_host(WEFT_DTYPE_FLOAT64, shape, 2, numbers, sizeof numbers);
  WeftArray** out[] = {slot(), slot()};
  check(WeftArray_QR(a, WEFT_FACTORS_COMPLETE, out[0], out[1]));
  const WeftArray* into[] = {blank_like(*out[0]), blank_like(*out[1])};
  check(WeftArray_QRInto(a, WEFT_FACTORS_COMPLETE, into[0], into[1]));
  EXPECT(BOTH_HOLD(*out[0], into[0], -0.6, -0.8, -0.8, 0.6));
  EXPECT(BOTH_HOLD(*out[1], into[1], -5, 0));
}

static void use_eigh(void) {
  const WeftArray* a = matrix(9, 99, 12, 16);
  WeftArray** out[] = {slot(), slot()};
  check(WeftArray_Eigh(a, 0, out[0], out[1]));
  const WeftArray* into[] = {blank_like(*out[0]), blank_like(*out[1])};
  check(WeftArray_EighInto(a, 0, into[0], into[1]));
  EXPECT(BOTH_HOLD(*out[0], into[0], 0, 25));
  EXPECT(HOLDS_BUT_FOR_SIGNS(*out[1], 0.8, 0.6, 0.6, 0.8));
  EXPECT(HOLDS_BUT_FOR_SIGNS(into[1], 0.8, 0.6, 0.6, 0.8));
}

static void use_svd(void) {
  const WeftArray* a = matrix(4, -3, 6, 8);
  WeftArray** out[] = {slot(), slot(), slot()};
  check(WeftArray_SVD(a, 0, out[0], out[1], out[2]));
  const WeftArray* into[] = {blank_like(*out[0]), blank_like(*out[1]), blank_like(*out[2])};
  check(WeftArray_SVDInto(a, 0, into[0], into[1], into[2]));
  EXPECT(HOLDS_BUT_FOR_SIGNS(*out[0], 0, 1, 1, 0) && HOLDS_BUT_FOR_SIGNS(into[0], 0, 1, 1, 0));
  EXPECT(BOTH_HOLD(*out[1], into[1], 10, 5));
  EXPECT(HOLDS_BUT_FOR_SIGNS(*out[2], 0.6, 0.8, 0.8, 0.6));
  EXPECT(HOLDS_BUT_FOR_SIGNS(into[2], 0.6, 0.8, 0.8, 0.6));
}

static void use_archive(WeftArchiveFormat format, const char* stored_type) {
  const WeftArray* members[] = {matrix(1, 2, 3, 4), VECTOR(5, 6, 7)};
  const char* names[] = {"square", "line"};
  WeftArchive* archive = NULL;
  check(WeftArchive_Save(members, names, 2, "archive", format));
  check(WeftArchive_Open("archive", &archive));
  WeftArchive_Retain(archive);
  WeftArchive_Release(archive);

  EXPECT(WeftArchive_GetCount(archive) == 2);
  const int64_t line = strcmp(WeftArchive_GetName(archive, 0), "line") == 0 ? 0 : 1;
  EXPECT(strcmp(WeftArchive_GetName(archive, 1 - line), "square") == 0);
  EXPECT(WeftArchive_GetDType(archive, line) == WEFT_DTYPE_FLOAT64);
  EXPECT(strcmp(WeftArchive_GetStoredType(archive, line), stored_type) == 0);
  EXPECT(WeftArchive_GetNDim(archive, line) == 1 && WeftArchive_GetShape(archive, line)[0] == 3);

  WeftArray** square = slot();
  check(WeftArchive_Load(archive, "square", stream, NULL, square, NULL));
  WeftArchive_Release(archive);
  EXPECT(WeftArray_GetNDim(*square) == 2 && HOLDS(*square, 1, 2, 3, 4));
}

static void use_field_of_dates(void) {
  const char* header =
      "{'descr': [('id', '<i8'), ('at', '<M8[ms]')], 'fortran_order': False, 'shape': (2,)}\n";
  const int64_t records[] = {1, 1000, 2, -5};
  FILE* file = fopen("records.npy", "wb");
  EXPECT(file != NULL);
  fprintf(file, "\x93NUMPY%c%c%c%c%s", 1, 0, (int)strlen(header), 0, header);
  fwrite(records, sizeof records, 1, file);
  EXPECT(fclose(file) == 0);

  const WeftLoadOptions options = {sizeof options, WEFT_LOAD_TIMES_AS_INT64, "at"};
  WeftArchive* archive = NULL;
  WeftText* unit = NULL;
  WeftArray** times = slot();
  check(WeftArchive_Open("records.npy", &archive));
  check(WeftArchive_Load(archive, NULL, stream, &options, times, &unit));
  EXPECT(strcmp(WeftArchive_GetName(archive, 0), "arr_0") == 0);
  EXPECT(HOLDS(*times, 1000, -5) && strcmp(WeftText_GetData(unit), "ms") == 0);
  WeftText_Release(unit);
  WeftArchive_Release(archive);
}

int main(void) {
  WeftDevice* device = NULL;
  EXPECT(Weft_GetVersion() >= WEFT_VERSION && Weft_GetVersion() / 1000000 == 1);
  check(WeftDevice_Open(NULL, &device));
  check(WeftStream_Create(device, NULL, &stream));

  use_names();
  use_pressure(device);
  use_flush(device);
  use_fusion_scope();
  use_complex();
  use_unique();
  use_fft(device);
  use_frequencies();
  use_filters();
  use_padding();
  use_samples();
  use_products();
  use_solvers();
  use_singular_matrix();
  use_determinant();
  use_lu();
  use_qr();
  use_eigh();
  use_svd();
  use_archive(WEFT_ARCHIVE_FORMAT_NPZ, "<f8");
  use_archive(WEFT_ARCHIVE_FORMAT_COMPRESSED_NPZ, "<f8");
  use_archive(WEFT_ARCHIVE_FORMAT_SAFETENSORS, "F64");
  use_field_of_dates();

  for (int i = 0; i < array_count; ++i) {
    WeftArray_Release(arrays[i]);
  }
  WeftStream_Release(stream);
  WeftDevice_Release(device);
  return 0;
}
