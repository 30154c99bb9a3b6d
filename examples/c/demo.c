/* Finds the largest step in a signal, on the best device.
 *
 *   weft-demo [FILE.npy]
 *
 * An array of any rank is read in row-major order. WEFT_DEVICE=cpu picks the device by hand.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

/* Every call that can fail returns an error, or NULL. This program just stops at the first. */
static void check(WeftError* error) {
  if (error != NULL) {
    fprintf(stderr, "weft-demo: %s\n", WeftError_GetMessage(error));
    WeftError_Release(error);
    exit(EXIT_FAILURE);
  }
}

/* A sawtooth of a million samples: it climbs from 0 to 999 and drops back. */
static WeftArray* make_signal(const WeftStream* stream) {
  const int32_t period = 1000;
  WeftArray* divisor;
  WeftArray* signal;
  check(WeftArray_Scalar(WEFT_DTYPE_INT32, &period, 0, &divisor));
  check(WeftArray_ArangeInt(stream, WEFT_DTYPE_INT32, 0, 1000000, 1, &signal));
  check(WeftArray_BinaryInto(WEFT_OP_REMAINDER, signal, divisor, signal));
  WeftArray_Release(divisor);
  return signal;
}

/* Reduces all of x, leaving NaNs out, and brings the result to the host. */
static double reduce(WeftReduction reduction, const WeftArray* x) {
  const WeftReduceOptions options = {.struct_size = sizeof options, .flags = WEFT_REDUCE_SKIP_NAN};
  WeftArray* result;
  WeftArray* as_double;
  double value;
  check(WeftArray_Reduce(reduction, x, NULL, WEFT_ALL_AXES, &options, &result));
  check(WeftArray_Cast(result, WEFT_DTYPE_FLOAT64, &as_double));
  check(WeftArray_ToHost(as_double, &value, sizeof value));
  WeftArray_Release(as_double);
  WeftArray_Release(result);
  return value;
}

/* A dtype that holds the difference of any two elements of x, so that no step wraps around. */
static WeftDType step_dtype(const WeftArray* x) {
  switch (WeftArray_GetDType(x)) {
    case WEFT_DTYPE_BOOL:
    case WEFT_DTYPE_INT8:
    case WEFT_DTYPE_UINT8:
    case WEFT_DTYPE_INT16:
    case WEFT_DTYPE_UINT16:
      return WEFT_DTYPE_INT32;
    case WEFT_DTYPE_INT32:
    case WEFT_DTYPE_UINT32:
      return WEFT_DTYPE_INT64;
    case WEFT_DTYPE_INT64:
    case WEFT_DTYPE_UINT64: {
      /* No integer is wider, and float64 rounds: use it only if the values lie too far apart. */
      const double range = reduce(WEFT_REDUCTION_MAX, x) - reduce(WEFT_REDUCTION_MIN, x);
      return range < 9e18 ? WEFT_DTYPE_INT64 : WEFT_DTYPE_FLOAT64;
    }
    default:
      return WEFT_DTYPE_FLOAT64;
  }
}

/* steps[0] = x[0], and steps[i] = x[i] - x[i-1]. */
static WeftArray* find_steps(const WeftArray* x) {
  const int64_t size = WeftArray_GetSize(x);
  WeftArray* wide;
  WeftArray* steps;
  check(WeftArray_Cast(x, step_dtype(x), &wide));
  check(WeftArray_Reshape(wide, &size, 1, &steps));
  WeftArray_Release(wide); /* The view keeps the memory alive. */
  check(WeftArray_AdjacentDifferenceInto(WEFT_OP_SUBTRACT, steps, 0, WEFT_SIDE_LEFT, steps));
  return steps;
}

/* The index of the first step of the largest magnitude, or 0 if every step is NaN. */
static int64_t find_largest(const WeftArray* steps) {
  WeftArray* tail;
  WeftArray* magnitudes;
  check(WeftArray_Slice(steps, 0, 1, INT64_MAX, 1, &tail)); /* Element 0 is no step. */
  check(WeftArray_Unary(WEFT_OP_ABS, tail, &magnitudes));
  const int64_t index = 1 + (int64_t)reduce(WEFT_REDUCTION_ARGMAX, magnitudes);
  WeftArray_Release(magnitudes);
  WeftArray_Release(tail);
  return index;
}

/* The time of the whole job, measured on the device. */
static double measure_seconds(const WeftArray* x) {
  WeftEvent* start;
  WeftEvent* end;
  double seconds;
  check(WeftEvent_Record(WeftArray_GetStream(x), &start));
  WeftArray* steps = find_steps(x);
  find_largest(steps);
  check(WeftEvent_Record(WeftArray_GetStream(x), &end));
  check(WeftEvent_GetElapsed(start, end, &seconds));
  WeftArray_Release(steps);
  WeftEvent_Release(end);
  WeftEvent_Release(start);
  return seconds;
}

static void print_bytes(const char* label, uint64_t nbytes) {
  uint64_t unit = 1;
  while (nbytes / unit >= 1000) {
    unit *= 1000;
  }
  printf("%-15s%" PRIu64, label, nbytes / unit);
  for (unit /= 1000; unit > 0; unit /= 1000) {
    printf(",%03" PRIu64, nbytes / unit % 1000);
  }
  printf(" bytes\n");
}

static void print_shape(const WeftArray* x) {
  const int32_t ndim = WeftArray_GetNDim(x);
  printf("array          %s, shape (", WeftDType_GetName(WeftArray_GetDType(x)));
  for (int32_t axis = 0; axis < ndim; ++axis) {
    printf("%s%" PRId64, axis > 0 ? ", " : "", WeftArray_GetShape(x)[axis]);
  }
  printf("%s)\n", ndim == 1 ? "," : "");
}

static void print_values(const char* label, const WeftArray* x) {
  const WeftFormatOptions options = {
      .struct_size = sizeof options, .threshold = 8, .line_width = 200};
  WeftText* text;
  check(WeftArray_Format(x, &options, &text));
  printf("%-15s%s", label, WeftText_GetData(text));
  WeftText_Release(text);
}

static void print_steps(const WeftArray* x) {
  WeftArray* steps = find_steps(x);
  print_values("differences", steps);
  printf("\n");

  const int64_t index = find_largest(steps);
  if (index == 0) {
    printf("largest step   none: every step is NaN\n");
  } else {
    WeftArray* largest;
    check(WeftArray_Index(steps, 0, index, &largest));
    print_values("largest step", largest);
    printf(" at index %" PRId64 "%s\n", index,
           WeftArray_GetNDim(x) > 1 ? " in row-major order" : "");
    WeftArray_Release(largest);
  }
  WeftArray_Release(steps);

  /* A second run, since on a GPU the first one also compiles its kernels. */
  printf("time           %.3f ms\n", measure_seconds(x) * 1e3);
}

int main(int argc, char** argv) {
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    fprintf(stderr, "usage: weft-demo [FILE.npy]\n");
    return EXIT_FAILURE;
  }

  WeftDevice* device;
  check(WeftDevice_Open(NULL, &device));
  printf("device         %s (%s)\n", WeftDevice_GetSelector(device), WeftDevice_GetName(device));
  print_bytes("global memory", WeftDevice_GetGlobalMemSize(device));
  print_bytes("local memory", WeftDevice_GetLocalMemSize(device));

  const WeftStream* stream = WeftDevice_GetDefaultStream(device);
  WeftArray* x;
  if (argc == 2) {
    check(WeftArray_LoadNpy(stream, argv[1], &x));
  } else {
    x = make_signal(stream);
  }
  print_shape(x);
  print_bytes("nbytes", WeftArray_GetNBytes(x));

  if (WeftArray_GetSize(x) < 2) {
    printf("largest step   none: a step needs two elements\n");
  } else {
    print_steps(x);
  }

  WeftArray_Release(x);
  WeftDevice_Release(device);
  return EXIT_SUCCESS;
}
