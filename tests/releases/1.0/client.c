/* A program written for Weft 1.0. It is built on that release's headers, and is never edited. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

#define EXPECT(condition) expect(condition, #condition)

static void expect(int holds, const char* what) {
  if (!holds) {
    fprintf(stderr, "no longer true: %s\n", what);
    exit(1);
  }
}

static void check(WeftError* error) {
  expect(error == NULL, WeftError_GetMessage(error));
}

/* Releases the array. */
static int prints_as(WeftArray* array, const char* wanted) {
  WeftText* text = NULL;
  check(WeftArray_Format(array, NULL, &text));
  const int is_same = strcmp(WeftText_GetData(text), wanted) == 0;
  WeftText_Release(text);
  WeftArray_Release(array);
  return is_same;
}

static void use_views(const WeftArray* x) {
  WeftArray* out = NULL;
  check(WeftArray_Slice(x, 0, INT64_MAX, INT64_MIN, -2, &out));
  EXPECT(WeftArray_GetNBytes(out) == 12);
  EXPECT(WeftArray_GetStrides(out)[0] == -2);
  EXPECT(prints_as(out, "[9 1 1]"));

  const int64_t shape[] = {2, -1};
  check(WeftArray_Reshape(x, shape, 2, &out));
  EXPECT(WeftArray_GetFlags(out) & WEFT_ARRAY_C_CONTIGUOUS);
  EXPECT(prints_as(out, "[[3 1 4]\n [1 5 9]]"));
}

static void use_arithmetic(const WeftArray* x) {
  const double half = 0.5;
  WeftArray* scale = NULL;
  WeftArray* out = NULL;
  check(WeftArray_Scalar(WEFT_DTYPE_FLOAT64, &half, WEFT_SCALAR_WEAK, &scale));
  check(WeftArray_Binary(WEFT_OP_MULTIPLY, x, scale, &out));
  EXPECT(WeftArray_GetDType(out) == WEFT_DTYPE_FLOAT64);
  EXPECT(prints_as(out, "[1.5 0.5 2.  0.5 2.5 4.5]"));

  const char* names[] = {"x", "scale"};
  const WeftArray* inputs[] = {x, scale};
  WeftExpr* expr = NULL;
  check(WeftExpr_Create("odd = x % 2 == 1; where(odd, x, x * scale)", names, 2, &expr));
  check(WeftExpr_Reduce(WEFT_REDUCTION_SUM, expr, inputs, 2, NULL, WEFT_ALL_AXES, NULL, &out));
  EXPECT(prints_as(out, "21.0"));
  WeftExpr_Release(expr);
  WeftArray_Release(scale);

  check(WeftArray_AdjacentDifference(WEFT_OP_SUBTRACT, x, 0, WEFT_SIDE_LEFT, &out));
  EXPECT(prints_as(out, "[ 3 -2  3 -3  4  4]"));
}

static void use_options(const WeftArray* x) {
  WeftArray* out = NULL;
  const WeftReduceOptions reduce = {sizeof reduce, WEFT_REDUCE_KEEP_DIMS, 2, WEFT_DTYPE_FLOAT32, 0};
  check(WeftArray_Reduce(WEFT_REDUCTION_VAR, x, NULL, WEFT_ALL_AXES, &reduce, &out));
  float variance = 0;
  check(WeftArray_ToHost(out, &variance, sizeof variance));
  EXPECT(WeftArray_GetNDim(out) == 1 && variance > 11.208F && variance < 11.209F);
  WeftArray_Release(out);

  const WeftScanOptions scan = {sizeof scan, WEFT_SCAN_EXCLUSIVE | WEFT_SCAN_REVERSED, 0, 0};
  check(WeftArray_Scan(WEFT_REDUCTION_SUM, x, 0, &scan, &out));
  EXPECT(prints_as(out, "[20 19 15 14  9  0]"));

  const double median = 0.5;
  const WeftQuantileOptions quantile = {sizeof quantile, 0, WEFT_QUANTILE_METHOD_HIGHER, 0};
  check(WeftArray_Quantile(x, &median, 1, NULL, WEFT_ALL_AXES, &quantile, &out));
  EXPECT(prints_as(out, "[4]"));
}

static void use_order(const WeftArray* x) {
  WeftArray* out = NULL;
  WeftArray* counts = NULL;
  check(WeftArray_ArgSort(x, -1, WEFT_SORT_DESCENDING, &out));
  EXPECT(prints_as(out, "[5 4 2 0 1 3]"));
  check(WeftArray_Unique(x, &out, NULL, NULL, &counts));
  EXPECT(prints_as(out, "[1 3 4 5 9]"));
  EXPECT(prints_as(counts, "[2 1 1 1 1]"));
  check(WeftArray_Take(x, x, 0, WEFT_INDEX_WRAP, &out));
  EXPECT(prints_as(out, "[1 1 5 1 9 1]"));
  check(WeftArray_Histogram(x, 3, 0, 9, NULL, &counts));
  EXPECT(prints_as(counts, "[2 3 1]"));
}

static void use_creation(const WeftStream* stream, const WeftArray* x) {
  WeftArray* out = NULL;
  check(WeftArray_ArangeInt(stream, WEFT_DTYPE_INT8, 5, 0, -2, &out));
  EXPECT(prints_as(out, "[5 3 1]"));
  check(WeftArray_Linspace(stream, WEFT_DTYPE_FLOAT16, 0, 1, 2, WEFT_LINSPACE_OPEN, &out));
  EXPECT(prints_as(out, "[0.  0.5]"));
  check(WeftArray_Eye(stream, WEFT_DTYPE_UINT8, 2, 3, 1, &out));
  EXPECT(prints_as(out, "[[0 1 0]\n [0 0 1]]"));

  const WeftArray* twice[] = {x, x};
  const int64_t shift = 2;
  check(WeftArray_Stack(twice, 2, 0, &out));
  check(WeftArray_RollInto(out, &shift, NULL, WEFT_ALL_AXES, out));
  EXPECT(prints_as(out, "[[5 9 3 1 4 1]\n [5 9 3 1 4 1]]"));
  check(WeftArray_SlidingWindow(x, 0, 5, &out));
  EXPECT(prints_as(out, "[[3 1 4 1 5]\n [1 4 1 5 9]]"));
}

static void use_ranking(const WeftArray* x) {
  WeftArray* out = NULL;
  WeftArray* places = NULL;
  check(WeftArray_TopK(x, 0, 3, WEFT_TOP_K_SMALLEST, &out, &places));
  EXPECT(prints_as(places, "[1 3 0]"));
  check(WeftArray_SearchSorted(out, x, WEFT_SIDE_RIGHT, &places));
  EXPECT(prints_as(places, "[3 2 3 2 3 3]"));
  check(WeftArray_IsIn(x, out, WEFT_ISIN_INVERT, &places));
  EXPECT(prints_as(out, "[1 1 3]"));
  check(WeftArray_Select(x, places, &out));
  EXPECT(prints_as(out, "[4 5 9]"));
  check(WeftArray_NonZero(places, WEFT_NONZERO_FLAT, &out));
  EXPECT(prints_as(out, "[2 4 5]"));

  const WeftArray* keys[] = {x, places};
  const uint64_t directions[] = {WEFT_SORT_DESCENDING, 0};
  check(WeftArray_LexSort(keys, 2, 0, directions, &out));
  EXPECT(prints_as(out, "[0 1 3 5 4 2]"));
  WeftArray_Release(places);
}

static void use_segments(const WeftArray* x) {
  WeftArray* keys = NULL;
  WeftArray* offsets = NULL;
  WeftArray* out = NULL;
  check(WeftArray_Scan(WEFT_REDUCTION_MAX, x, 0, NULL, &keys));
  check(WeftArray_RunLengthEncode(keys, NULL, NULL, &offsets));
  check(WeftArray_SegmentedScan(WEFT_REDUCTION_SUM, x, offsets, 0, NULL, &out));
  EXPECT(prints_as(out, "[3 4 4 5 5 9]"));
  check(WeftArray_SegmentedReduce(WEFT_REDUCTION_ARGMIN, x, offsets, 0, NULL, &out));
  EXPECT(prints_as(out, "[1 3 4 5]"));
  check(WeftArray_ReduceByKey(WEFT_REDUCTION_SUM, x, keys, 0, NULL, NULL, &out));
  EXPECT(prints_as(out, "[4 5 5 9]"));
  EXPECT(prints_as(offsets, "[0 2 4 5 6]"));
  check(WeftArray_LinearScan(x, keys, NULL, 0, NULL, &out));
  EXPECT(prints_as(out, "[   3    6   28   32  165 1494]"));
  check(WeftArray_Diff(keys, 0, 2, &out));
  EXPECT(prints_as(out, "[ 1 -1  1  3]"));
  WeftArray_Release(keys);
}

static void use_indices(const WeftArray* x) {
  WeftArray* out = NULL;
  check(WeftArray_Gather(x, &x, 1, 0, WEFT_INDEX_CLIP, &out));
  check(WeftArray_ScatterInto(WEFT_SCATTER_ADD, x, &x, 1, 0,
                              WEFT_INDEX_WRAP | WEFT_INDEX_REPEATABLE, out));
  EXPECT(prints_as(out, "[ 1  3  5 13 13 14]"));
  check(WeftArray_Repeat(x, x, 0, 5, &out));
  EXPECT(prints_as(out, "[3 3 3 1 4]"));
  check(WeftArray_BinCount(x, -1, NULL, &out));
  EXPECT(prints_as(out, "[0 2 0 1 1 1 0 0 0 1]"));
}

/* A sum of no products needs no optional library. */
static void use_matmul(const WeftArray* x) {
  const WeftMatMulOptions options = {sizeof options, WEFT_DTYPE_FLOAT32, 0};
  WeftArray* none = NULL;
  WeftArray* out = NULL;
  check(WeftArray_Slice(x, 0, 0, 0, 1, &none));
  check(WeftArray_MatMul(none, none, &options, &out));
  EXPECT(prints_as(out, "0.0"));
  WeftArray_Release(none);
}

static void count_call(void* calls) {
  ++*(int*)calls;
}

static void use_host(const WeftDevice* cpu) {
  const WeftStream* stream = WeftDevice_GetDefaultStream(cpu);
  double own[] = {0.25, 0, 1.75};
  const int64_t two = 2;
  int deletions = 0;
  WeftArray* x = NULL;
  WeftArray* out = NULL;
  check(WeftArray_Wrap(stream, WEFT_DTYPE_FLOAT64, &two, &two, 1, own, WEFT_ARRAY_READ_ONLY,
                       count_call, &deletions, &x));

  struct DLManagedTensorVersioned* tensor = NULL;
  check(WeftArray_ToDLPack(x, WEFT_DLPACK_NO_STREAM, &tensor));
  check(WeftArray_FromDLPack(stream, tensor, &out));
  EXPECT(WeftArray_GetData(out) == own && prints_as(out, "[0.25 1.75]"));
  check(WeftArray_SaveNpy(x, "x.npy"));
  check(WeftArray_LoadNpy(stream, "x.npy", &out));
  EXPECT(prints_as(out, "[0.25 1.75]"));

  const WeftCommOptions options = {sizeof options, 60};
  char id[WEFT_COMM_ID_NBYTES];
  WeftComm* comm = NULL;
  check(WeftComm_GetUniqueId(cpu, id, sizeof id));
  check(WeftComm_Create(cpu, id, sizeof id, 1, 0, &options, &comm));
  check(WeftComm_AllGather(comm, x, &out));
  EXPECT(prints_as(out, "[[0.25 1.75]]"));
  WeftComm_Release(comm);

  const WeftFormatOptions format = {sizeof format, WEFT_FORMAT_NO_DECIMALS, 0, 0, 0};
  WeftText* text = NULL;
  check(WeftArray_Format(x, &format, &text));
  EXPECT(strcmp(WeftText_GetData(text), "[0. 2.]") == 0);
  WeftText_Release(text);

  WeftArray_Release(x);
  check(WeftDevice_Synchronize(cpu));
  EXPECT(deletions == 1);
}

static void use_names(void) {
  WeftQuantileMethod method = 0;
  check(WeftQuantileMethod_FromName("nearest", &method));
  EXPECT(method == WEFT_QUANTILE_METHOD_NEAREST);
  EXPECT(strcmp(WeftOp_GetName(WEFT_OP_FLOOR_DIVIDE), "floor_divide") == 0);
  EXPECT(strcmp(WeftErrorCode_GetName(WEFT_ERROR_DEVICE_LOST), "device_lost") == 0);
  EXPECT(WeftDType_GetCount() >= WEFT_DTYPE_FLOAT64);
}

/* These are the words that Philox4x32-10 is published to give for a key and a counter of zero. */
static void use_random(const WeftStream* stream) {
  const int64_t count = 2;
  WeftRandom* random = NULL;
  WeftArray* out = NULL;
  uint32_t words[2] = {0, 0};
  check(WeftRandom_Create(stream, 0, &random));
  check(WeftRandom_Integers(random, WEFT_DTYPE_UINT32, &count, 1, 0, UINT32_MAX,
                            WEFT_INTEGERS_CLOSED, &out));
  check(WeftArray_ToHost(out, words, sizeof words));
  EXPECT(words[0] == 0x6627e8d5 && words[1] == 0xe169c58d);
  WeftArray_Release(out);
  WeftRandom_Release(random);
}

static void use_graph(const WeftStream* stream, const WeftArray* x) {
  WeftArray* total = NULL;
  WeftGraph* graph = NULL;
  check(WeftArray_Copy(x, &total));
  check(WeftStream_BeginCapture(stream));
  check(WeftArray_BinaryInto(WEFT_OP_ADD, total, x, total));
  check(WeftStream_EndCapture(stream, &graph));
  check(WeftGraph_Launch(graph, NULL));
  check(WeftGraph_Launch(graph, NULL));
  EXPECT(prints_as(total, "[ 9  3 12  3 15 27]"));
  WeftGraph_Release(graph);
}

static void use_errors(WeftArray* x) {
  WeftArray* out = x;
  WeftError* error = WeftArray_Index(x, 0, 6, &out);
  EXPECT(WeftError_GetCode(error) == WEFT_ERROR_OUT_OF_RANGE && out == NULL);
  WeftError_Release(error);
}

int main(void) {
  const int32_t digits[] = {3, 1, 4, 1, 5, 9};
  const int64_t count = 6;
  const WeftStreamOptions options = {sizeof options, 1};
  WeftDevice* device = NULL;
  WeftStream* stream = NULL;
  WeftArray* x = NULL;
  EXPECT(Weft_GetVersion() / 1000000 == 1);
  check(WeftDevice_Open(NULL, &device));
  EXPECT(WeftDevice_GetGlobalMemSize(device) > 0);
  check(WeftStream_Create(device, &options, &stream));
  check(WeftArray_FromHost(stream, WEFT_DTYPE_INT32, &count, 1, digits, sizeof digits, &x));

  use_views(x);
  use_arithmetic(x);
  use_options(x);
  use_order(x);
  use_creation(stream, x);
  use_ranking(x);
  use_segments(x);
  use_indices(x);
  use_matmul(x);
  use_names();
  use_random(stream);
  use_graph(stream, x);
  use_errors(x);

  WeftArray_Release(x);
  WeftStream_Release(stream);
  WeftDevice_Release(device);

  check(WeftDevice_Open("cpu", &device));
  use_host(device);
  WeftDevice_Release(device);
  return 0;
}
