/* An NVTX tool, for NVTX_INJECTION64_PATH. It prints the domain "Weft" as `outer(inner())`, a line
 * for each outermost range. The program must use Weft from one thread. */

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
#include <string.h>

static char weft_domain;
static char other_domain;
static int depth;

static nvtxDomainHandle_t create_domain(const char* name) {
  return (nvtxDomainHandle_t)(strcmp(name, "Weft") == 0 ? &weft_domain : &other_domain);
}

static int push_range(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* attributes) {
  if (domain == (nvtxDomainHandle_t)&weft_domain) {
    ++depth;
    printf("%s(", attributes->message.ascii);
  }
  return 0;
}

static int pop_range(nvtxDomainHandle_t domain) {
  if (domain == (nvtxDomainHandle_t)&weft_domain) {
    printf(")%s", --depth == 0 ? "\n" : "");
  }
  return 0;
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export_table) {
  const NvtxExportTableCallbacks* callbacks = get_export_table(NVTX_ETID_CALLBACKS);
  NvtxFunctionTable table = NULL;
  unsigned size = 0;
  if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size)) {
    return 0;
  }
  *table[NVTX_CBID_CORE2_DomainCreateA] = (NvtxFunctionPointer)create_domain;
  *table[NVTX_CBID_CORE2_DomainRangePushEx] = (NvtxFunctionPointer)push_range;
  *table[NVTX_CBID_CORE2_DomainRangePop] = (NvtxFunctionPointer)pop_range;
  return 1;
}
