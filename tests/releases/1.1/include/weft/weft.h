/** @file
 *  All of the C interface.
 */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include <weft/archive.h>
#include <weft/array.h>
#include <weft/base.h>
#include <weft/comm.h>
#include <weft/device.h>
#include <weft/dlpack.h>
#include <weft/dtype.h>
#include <weft/elementwise.h>
#include <weft/error.h>
#include <weft/expr.h>
#include <weft/fft.h>
#include <weft/fusion.h>
#include <weft/graph.h>
#include <weft/histogram.h>
#include <weft/index.h>
#include <weft/kernel.h>
#include <weft/library.h>
#include <weft/linalg.h>
#include <weft/matmul.h>
#include <weft/npy.h>
#include <weft/op.h>
#include <weft/pad.h>
#include <weft/pressure.h>
#include <weft/random.h>
#include <weft/reduce.h>
#include <weft/scan.h>
#include <weft/search.h>
#include <weft/segment.h>
#include <weft/select.h>
#include <weft/side.h>
#include <weft/signal.h>
#include <weft/sort.h>
#include <weft/stream.h>
#include <weft/text.h>
#include <weft/version.h>

#endif
