/** @file
 *  Your own CUDA kernels: compiling or loading them, and launching them on arrays.
 */
#ifndef WEFT_KERNEL_H
#define WEFT_KERNEL_H

#include <weft/base.h>
#include <weft/dtype.h>

WEFT_BEGIN_DECLS

/** @name Modules
 *  @{ */

/** Options of WeftModule_Compile(). */
typedef struct WeftCompileOptions {
  uint64_t struct_size;  /**< `sizeof(WeftCompileOptions)`. */
  const char* file_name; /**< What the log calls the source; "kernel.cu" by default. */
  /** The compute capability to compile for, such as 90, in the place of the device's. */
  int64_t architecture;
  /** NVRTC's options, one a string, such as "-DTILE=32". */
  const char* const* compiler_options;
  int64_t compiler_option_count;   /**< The length of `compiler_options`. */
  const char* const* header_names; /**< Names that the source may `#include`. */
  const char* const* header_texts; /**< The text of each. */
  int64_t header_count;            /**< The length of those two. */
  /** The kernel templates to instantiate, such as "scale<float>". */
  const char* const* instantiations;
  int64_t instantiation_count; /**< The length of `instantiations`. */
} WeftCompileOptions;

/** Compiles CUDA C++20, or finds the result in the kernel cache. The source may include
 *  `<weft/kernel.cuh>`. If the options name an architecture, `device` may be NULL and no GPU is
 *  needed. The module runs on any GPU that runs code for its architecture.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_COMPILE`, with the log in the message, if the source does not
 *    compile; `WEFT_ERROR_UNSUPPORTED` without NVRTC, for too old an architecture, or for the CPU
 *    with none named.
 *  @waits No, but it compiles before it returns. */
WEFT_API WEFT_MUST_USE WeftError* WeftModule_Compile(const WeftDevice* device, const char* source,
                                                     const WeftCompileOptions* options,
                                                     WeftModule** out);

/** Loads a copy of PTX, a cubin or a fatbin on a GPU. Such code does not say what its parameters'
 *  types are, so arguments are checked only by count and size.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_COMPILE` if the GPU cannot load the code;
 *    `WEFT_ERROR_UNSUPPORTED` on the CPU.
 *  @waits It may. */
WEFT_API WEFT_MUST_USE WeftError* WeftModule_Load(const WeftDevice* device, const void* image,
                                                  uint64_t nbytes, WeftModule** out);

/** Adds a reference.
 *  @ownership Release `module` once more. @errors None. @waits No. */
WEFT_API void WeftModule_Retain(const WeftModule* module);

/** Drops a reference. Kernels and graphs keep their module alive, and queued launches still run.
 *  @ownership Takes the caller's reference. @errors None. @waits No. */
WEFT_API void WeftModule_Release(const WeftModule* module);

/** The compiler's warnings; empty if there were none.
 *  @ownership Borrowed from `module`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const char* WeftModule_GetLog(const WeftModule* module);

/** The PTX; empty for a loaded cubin or fatbin.
 *  @ownership Borrowed from `module`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const char* WeftModule_GetPtx(const WeftModule* module);

/** The module's code, in a form that WeftModule_Load() takes.
 *  @ownership Borrowed from `module`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const void* WeftModule_GetImage(const WeftModule* module);

/** The bytes of that code.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftModule_GetImageNBytes(const WeftModule* module);

/** The number of kernels.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int32_t WeftModule_GetKernelCount(const WeftModule* module);

/** The name of a kernel, in alphabetical order, or NULL if there is none at `index`.
 *  @ownership Borrowed from `module`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const char* WeftModule_GetKernelName(const WeftModule* module, int32_t index);

/** Finds a kernel by its name in the source ("step", "heat::step", "scale<float>"), or by its
 *  symbol. One of several overloads is named with its parameters: "fill(float*, int)".
 *  @ownership Release `out`, which keeps `module` alive. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftModule_GetKernel(const WeftModule* module, const char* name,
                                                       WeftKernel** out);

/** @}
 *  @name Kernels and their parameters
 *  The getters of a parameter return 0 or NULL if there is none at `index`.
 *  @{ */

/** Adds a reference.
 *  @ownership Release `kernel` once more. @errors None. @waits No. */
WEFT_API void WeftKernel_Retain(const WeftKernel* kernel);

/** Drops a reference, which may be the last to the kernel's module.
 *  @ownership Takes the caller's reference. @errors None. @waits No. */
WEFT_API void WeftKernel_Release(const WeftKernel* kernel);

/** The kernel's name, as WeftModule_GetKernelName() lists it.
 *  @ownership Borrowed from `kernel`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const char* WeftKernel_GetName(const WeftKernel* kernel);

/** The module that holds the kernel.
 *  @ownership Borrowed from `kernel`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const WeftModule* WeftKernel_GetModule(const WeftKernel* kernel);

/** What a parameter takes: one of the `WEFT_PARAM_KIND_` constants. */
typedef int32_t WeftParamKind;

enum {
  /** `T*` or `weft::Ptr`: a row-major array with no gaps, or a device address as 8 bytes. */
  WEFT_PARAM_KIND_POINTER = 1,
  /** `weft::View`: an array of its rank, with any strides. */
  WEFT_PARAM_KIND_VIEW = 2,
  /** A number, `bool` or enumeration: a scalar whose value fits. */
  WEFT_PARAM_KIND_SCALAR = 3,
  /** Any other type: bytes of its size. */
  WEFT_PARAM_KIND_STRUCT = 4,
  /** Only the size is known. Takes a scalar or bytes of that size, or an array: as a pointer if the
   *  size is 8, else as a `weft::View`. The array counts as written unless it is read-only. */
  WEFT_PARAM_KIND_UNKNOWN = 5
};

/** Bits of WeftKernel_GetParamFlags(). */
enum {
  WEFT_PARAM_CONST = 1 /**< The elements are const, so the array may be read-only. */
};

/** The number of parameter kinds; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftParamKind_GetCount(void);

/** A name such as "pointer", or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftParamKind_GetName(WeftParamKind kind);

/** The number of parameters.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int32_t WeftKernel_GetParamCount(const WeftKernel* kernel);

/** A parameter's name; empty if the source does not plainly show it.
 *  @ownership Borrowed from `kernel`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const char* WeftKernel_GetParamName(const WeftKernel* kernel, int32_t index);

/** What a parameter takes.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API WeftParamKind WeftKernel_GetParamKind(const WeftKernel* kernel, int32_t index);

/** The dtype of a scalar, or of a pointer's or view's elements; that of the components for CUDA's
 *  vector types. 0 for `void` and structs: a pointer to those takes an array of any dtype.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API WeftDType WeftKernel_GetParamDType(const WeftKernel* kernel, int32_t index);

/** A view's rank; 0 for the other kinds.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int32_t WeftKernel_GetParamNDim(const WeftKernel* kernel, int32_t index);

/** The size of the parameter itself.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftKernel_GetParamNBytes(const WeftKernel* kernel, int32_t index);

/** A parameter's flags: `WEFT_PARAM_CONST` or 0.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftKernel_GetParamFlags(const WeftKernel* kernel, int32_t index);

/** A fact about a kernel on a GPU: one of the `WEFT_KERNEL_ATTRIBUTE_` constants. */
typedef int32_t WeftKernelAttribute;

enum {
  WEFT_KERNEL_ATTRIBUTE_MAX_BLOCK_SIZE = 1,       /**< The most threads that a block can have. */
  WEFT_KERNEL_ATTRIBUTE_DEFAULT_BLOCK_SIZE = 2,   /**< What WeftKernel_LaunchOver() chooses. */
  WEFT_KERNEL_ATTRIBUTE_REGISTERS = 3,            /**< Of each thread. */
  WEFT_KERNEL_ATTRIBUTE_LOCAL_NBYTES = 4,         /**< Each thread's local memory. */
  WEFT_KERNEL_ATTRIBUTE_STATIC_SHARED_NBYTES = 5, /**< Each block's `__shared__` variables. */
  WEFT_KERNEL_ATTRIBUTE_MAX_DYNAMIC_SHARED_NBYTES = 6 /**< The most that a launch can add. */
};

/** The number of attributes; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftKernelAttribute_GetCount(void);

/** A name such as "registers", or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftKernelAttribute_GetName(WeftKernelAttribute attribute);

/** Reads an attribute, loading the module on the device if need be.
 *  @ownership Unchanged.
 *  @errors Those of WeftKernel_Launch().
 *  @waits Only at the module's first use on a GPU, when it may. */
WEFT_API WEFT_MUST_USE WeftError* WeftKernel_GetAttribute(const WeftKernel* kernel,
                                                          const WeftDevice* device,
                                                          WeftKernelAttribute attribute,
                                                          int64_t* out);

/** @}
 *  @name Launching
 *  @{ */

/** What a WeftArg holds. */
enum {
  WEFT_ARG_ARRAY = 1, /**< `pointer` is a `WeftArray*`, which may be a WeftArray_Scalar(). */
  /** The low bytes of `bits` encode a value of `dtype`, but a `complex128` lies at `pointer`. */
  WEFT_ARG_SCALAR = 2,
  WEFT_ARG_BYTES = 3 /**< `size` bytes at `pointer`, copied during the call. */
};

/** One argument of a launch. Fields that its kind does not use are not read. */
typedef struct WeftArg {
  int32_t kind;        /**< One of the `WEFT_ARG_` constants. */
  WeftDType dtype;     /**< Of a scalar. */
  const void* pointer; /**< An array, bytes, or a `complex128`. */
  uint64_t size;       /**< The number of bytes. */
  uint64_t bits;       /**< A scalar's encoding. */
} WeftArg;

/** Options of a launch. */
typedef struct WeftLaunchOptions {
  uint64_t struct_size; /**< `sizeof(WeftLaunchOptions)`. */
  /** Dynamic shared memory for each block, up to all that the GPU allows. */
  uint64_t shared_nbytes;
} WeftLaunchOptions;

/** Queues a kernel on a `grid` of blocks, each a `block` of threads. Both have `ndim` extents, from
 *  1 to 3, with x first. A grid with an extent of 0 runs nothing.
 *
 *  A NULL `stream` is that of the first array that the kernel can write, else of its first array.
 *  The arrays stay alive until the kernel is done, and are ordered as for any call: those given for
 *  const elements are read, and the others written. A launch can be captured in a graph.
 *
 *  Each argument is checked against its parameter, and an error names the parameter. A scalar
 *  converts to an integer if it keeps its value, and to a float if it does not overflow. Once a
 *  kernel has run on a stream with its arrays, a launch of up to 64 arguments in 4 KiB allocates
 *  nothing.
 *
 *  A fault in the kernel makes later calls on that GPU give `WEFT_ERROR_DEVICE_LOST`.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` on the CPU; `WEFT_ERROR_COMPILE` on a GPU that
 *    cannot run the module's architecture.
 *  @waits Only at the module's first use on a GPU, when it may. */
WEFT_API WEFT_MUST_USE WeftError* WeftKernel_Launch(const WeftKernel* kernel,
                                                    const WeftStream* stream, const int64_t* grid,
                                                    const int64_t* block, int32_t ndim,
                                                    const WeftArg* args, int32_t nargs,
                                                    const WeftLaunchOptions* options);

/** WeftKernel_Launch() on the smallest one-dimensional grid that has `count` threads or more. A
 *  `block_size` of 0 lets Weft choose.
 *  @ownership Unchanged.
 *  @errors Those of WeftKernel_Launch().
 *  @waits Only at the module's first use on a GPU, when it may. */
WEFT_API WEFT_MUST_USE WeftError* WeftKernel_LaunchOver(const WeftKernel* kernel,
                                                        const WeftStream* stream, int64_t count,
                                                        int64_t block_size, const WeftArg* args,
                                                        int32_t nargs,
                                                        const WeftLaunchOptions* options);

/** @} */

WEFT_END_DECLS

#endif
