/* The code of the manual's pages, which generate.py writes and main.c runs. */
#ifndef WEFT_TESTS_MANUAL_PAGES_H
#define WEFT_TESTS_MANUAL_PAGES_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

typedef struct Page {
  const char* name;
  void (*run)(const WeftDevice* device, const WeftStream* stream);
} Page;

/* Each list ends with a NULL name. */
extern const Page k_c_pages[];
extern const Page k_cpp_pages[];

/* Prints a form feed, which parts the output of one block from the next one's. */
void end_block(void);

WEFT_END_DECLS

#endif
