// A program written for the C++ wrapper of Weft 1.0. It is built on today's headers, and is never
// edited. It holds the names, the order of the parameters and their defaults.
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>
#include <weft/float16.hpp>
#include <weft/weft.hpp>

#define EXPECT(...) expect(__VA_ARGS__, #__VA_ARGS__)

struct OwnHalf {
  std::uint16_t bits;
};

template <>
struct weft::DTypeOf<OwnHalf> : weft::DTypeConstant<weft::DType::float16> {};

namespace {

using weft::Array;
using weft::DType;
using weft::Reduction;
using weft::Slice;

void expect(bool holds, const char* what) {
  if (!holds) {
    throw std::runtime_error(std::string("no longer true: ") + what);
  }
}

void expect(const Array& x, const std::vector<double>& elements, const char* what) {
  expect(x.to_vector<double>() == elements, what);
}

void expect(const Array& x, const Array& other, const char* what) {
  expect(x.shape() == other.shape(), what);
  expect(x, other.to_vector<double>(), what);
}

// Holds `function` to the elements, and its `_into` form, for which the arguments are all it needs.
#define EXPECT_BOTH(function, arguments, ...)                 \
  {                                                           \
    const Array made = function arguments;                    \
    expect(made, std::vector<double> __VA_ARGS__, #function); \
    const Array into = weft::full_like(made, 77);             \
    function##_into(UNBRACKETED arguments, into);             \
    expect(into, made, #function "_into");                    \
  }
#define UNBRACKETED(...) __VA_ARGS__

class Client {
 public:
  void use_devices() const {
    EXPECT(weft::version() / 1000000 == 1 && weft::version_string()[0] == '1');
    EXPECT(weft::Device::open_at(0) == weft::Device::open("cpu") && weft::Device::count() >= 1);
    const weft::Device cpu = weft::Device::cpu();
    EXPECT(cpu.kind() == weft::DeviceKind::cpu && cpu.ordinal() == 0 && cpu.selector() == "cpu");
    EXPECT(!cpu.name().empty() && cpu.uuid().empty() && cpu.compute_capability() == 0);
    EXPECT(cpu.global_mem_size() >= cpu.free_mem_size() && cpu.compute_units() >= 1);
    EXPECT(cpu.local_mem_size() <= cpu.cache_size() && cpu.warp_size() == cpu.max_block_size());
    EXPECT(cpu.max_block_shape() == cpu.max_grid_shape());
    device_.set_pool_limit(UINT64_MAX);
    device_.trim_pool();
    device_.reset_pool_peak();
    const weft::PoolStats pool = device_.pool_stats();
    EXPECT(pool.in_use == pool.peak && pool.in_use <= pool.held &&
           device_.pool_limit() > pool.held);
  }

  void use_names() const {
    EXPECT(weft::dtypes()[0] == DType::boolean && weft::dtype_from_name("int8") == DType::int8);
    EXPECT(weft::promote(DType::int8, DType::uint8) == weft::dtype_of<short>());
    EXPECT(weft::item_size(DType::bfloat16) == 2 && weft::to_c(x_.dtype()) == WEFT_DTYPE_INT32);
    EXPECT(weft::ops()[0] == weft::op_from_name("add") && weft::arity(weft::Op::add) == 2);
    EXPECT(weft::reductions()[0] == weft::reduction_from_name("sum"));
    EXPECT(weft::sides()[1] == weft::side_from_name("right"));
    EXPECT(weft::scatters()[1] == weft::scatter_from_name("add"));
    EXPECT(weft::quantile_methods()[1] == weft::quantile_method_from_name("lower"));
    EXPECT(weft::name(weft::error_codes()[0]) == std::string("invalid_argument"));
    EXPECT(weft::name(weft::device_kinds()[1]) == std::string("cuda"));
    EXPECT(weft::name(weft::libraries()[1]) == std::string("nvrtc"));
    EXPECT(weft::name(weft::ParamKind::view) == std::string(weft::name(weft::param_kinds()[1])));
    EXPECT(weft::name(weft::kernel_attributes()[2]) == std::string("registers"));
  }

  void use_creation() const {
    EXPECT(weft::empty<float>(device_, {2, 3}).nbytes() == 24);
    EXPECT(weft::empty(stream_, 2, DType::int8).stream() == stream_);
    EXPECT(weft::empty_pinned<float>(device_, 2).device() == weft::Device::cpu());
    EXPECT(weft::empty_like(m_).shape() == weft::Shape{2, 3});
    EXPECT(weft::zeros<int>(device_, 6), weft::zeros_like(x_));
    EXPECT(weft::ones(device_, 6, DType::int8), weft::ones_like(x_));
    EXPECT(weft::full<float>(device_, 2, 7), {7, 7});
    EXPECT(weft::arange<int>(device_, 1, 6, 2), {1, 3, 5});
    EXPECT(weft::arange(device_, 3, DType::float32), weft::arange(device_, 0.0, 2.5, DType::int8));
    EXPECT(weft::linspace<float>(device_, 0, 1, 3), {0, 0.5, 1});
    EXPECT(weft::eye<int>(device_, 2, 3, 1), {0, 1, 0, 0, 0, 1});
    EXPECT(weft::from_host(device_, std::vector{1.5, 2.5}, {1, 2}), {1.5, 2.5});
    const Array into = weft::empty<float>(device_, 4);
    weft::arange_into(1, 2, into);
    EXPECT(into, {1, 3, 5, 7});
    weft::linspace_into(0, 1, into, weft::Endpoint::excluded);
    EXPECT(into, {0, 0.25, 0.5, 0.75});
    weft::eye_into(into.reshape({2, 2}));
    EXPECT(into, {1, 0, 0, 1});
  }

  void use_views() const {
    EXPECT(m_.ndim() == 2 && m_.size() == 6 && m_.shape(-1) == 3 && m_.item_size() == 4);
    EXPECT(m_.strides() == weft::Strides{3, 1} && m_.storage_nbytes() == 24);
    EXPECT(m_.is_c_contiguous() && m_.transpose().is_f_contiguous() && !m_.is_pinned());
    EXPECT(x_.broadcast_to({2, 6}).is_read_only() && (m_.flags() & WEFT_ARRAY_READ_ONLY) == 0);
    EXPECT(weft::scalar(1.0F).is_scalar() && weft::weak_scalar(1).is_weak());
    EXPECT(x_[{1, -1, 2}], {1, 1});
    EXPECT(x_[Slice::from(1)][Slice::until(3)][Slice::every(-2)], {1, 1});
    EXPECT(m_(weft::Ellipsis(), 2, weft::NewAxis()), m_.slice(1, {2, {}}));
    EXPECT(m_.index(1, 0).expand_dims(0).squeeze(), m_.permute({1, 0})[0]);
    EXPECT(m_.sliding_window(2, 0), {3, 1, 1, 5, 4, 9});
    EXPECT(x_.reinterpret<unsigned>().on(stream_).data() == x_.data<int>());
  }

  void use_copies() const {
    const Array y = x_.copy();
    y[0].assign(8);
    weft::copy_into(x_[2], y[1]);
    EXPECT(y.copy_to(weft::Device::cpu()), {8, 4, 4, 1, 5, 9});
    int value = 6;
    y[0].assign_from_host(&value, sizeof(value));
    y[1].to_host(&value, sizeof(value));
    EXPECT(y[0].item<int>() == 6 && value == 4);
    EXPECT(weft::cast<bool>(x_).dtype() == x_.cast(DType::boolean).dtype());
    EXPECT(x_.to_vector<weft::float16>()[5] == 9.0F && x_[1].item<OwnHalf>().bits == 0x3C00);
    EXPECT_BOTH(weft::concat, ({m_[1], m_[0]}), {1, 5, 9, 3, 1, 4})
    EXPECT_BOTH(weft::stack, ({x_[0], x_[1]}), {3, 1})
    EXPECT_BOTH(weft::roll, (m_, 1), {9, 3, 1, 4, 1, 5})
    EXPECT_BOTH(weft::tile, (m_[0], 2), {3, 1, 4, 3, 1, 4})
  }

  void use_arithmetic() const {
    const Array y = m_[0].copy();
    EXPECT((-y * 2 + 1 - y) / 2, {-4, -1, -5.5});
    EXPECT(((y % 2 | 4) << 1 ^ 1) & ~y >> 1, {10, 11, 9});
    EXPECT((y > 1 && y <= 3) || !(y != 1), {1, 1, 0});
    y[Slice::from(1)] += 1;
    EXPECT(y *= 2, {6, 4, 10});
    EXPECT_BOTH(weft::square, (y), {36, 16, 100})
    EXPECT_BOTH(weft::floor_divide, (y, 4), {1, 1, 2})
    EXPECT_BOTH(weft::unary, (weft::Op::negative, y), {-6, -4, -10})
    EXPECT_BOTH(weft::binary, (weft::Op::subtract, 1, y), {-5, -3, -9})
    EXPECT_BOTH(weft::where, (y == 4, 0, y), {6, 0, 10})
    EXPECT_BOTH(weft::clip, (y, {}, 6), {6, 4, 6})
  }

  void use_formulas() const {
    const weft::Expr expr("a - 2*b", {"a", "b"});
    EXPECT(expr.text() == "a - 2*b" && expr.input_count() == 2 && expr.input_name(1) == "b");
    EXPECT(expr(m_[0], 1), {1, -1, 2});
    EXPECT_BOTH(expr.eval, ({1, m_[0]}), {-5, -1, -7})
    EXPECT_BOTH(expr.reduce, (Reduction::min, {m_, 1}), {-1})
    const weft::Expr fused = weft::fuse(
        [](const auto& a) { return weft::where(a > 3, weft::cast<float>(a) / 2, weft::abs(-a)); });
    const weft::Term term = weft::Term::call("sqrt", {weft::Term::input("a")}).cast<int>();
    EXPECT(weft::Expr(term.text(), {"a"})(m_[1]), {1, 2, 3});
    EXPECT(fused(m_[0]), {3, 1, 2});
    const weft::ReducedExpr dot =
        weft::fuse<2>([](const auto&... each) { return weft::sum((each * ...), 1); });
    EXPECT(dot(m_, 2), weft::sum(dot.expr()(m_, 2), -1));
    EXPECT_BOTH(dot.eval, ({m_, m_}), {26, 107})
  }

  void use_reductions() const {
    EXPECT_BOTH(weft::reduce, (Reduction::prod, m_), {540})
    EXPECT_BOTH(weft::argmax, (m_), {5})
    EXPECT(weft::max(m_, 0), {3, 5, 9});
    const auto options =
        weft::ReduceOptions().keep_dims().skip_nan().correction(1).dtype(DType::float32);
    const Array into = weft::empty<float>(device_, 1);
    weft::std_into(m_[1], into, weft::Axes::all(), options);
    EXPECT(into, {4});
  }

  void use_scans() const {
    EXPECT_BOTH(weft::scan, (Reduction::sum, m_), {3, 4, 8, 1, 6, 15})
    EXPECT_BOTH(weft::cumsum, (m_), {3, 4, 8, 1, 6, 15})
    EXPECT_BOTH(weft::cumprod, (m_), {3, 3, 12, 1, 5, 45})
    EXPECT_BOTH(weft::cummin, (m_), {3, 1, 1, 1, 1, 1})
    EXPECT_BOTH(weft::cummax, (m_), {3, 3, 4, 1, 5, 9})
    const auto options = weft::ScanOptions().exclusive().reversed().skip_nan().dtype(DType::int8);
    EXPECT(weft::cumsum(m_, 0, options), {1, 5, 9, 0, 0, 0});
    EXPECT_BOTH(weft::linear_scan, (2, m_), {3, 7, 18, 1, 7, 23})
    EXPECT_BOTH(weft::linear_scan_from, (1, 2, m_[0]), {5, 11, 26})
    EXPECT_BOTH(weft::adjacent_difference, (m_), {3, -2, 3, 1, 4, 4})
    EXPECT(weft::adjacent_difference(m_, 0, weft::Side::right, weft::Op::add), {4, 6, 13, 1, 5, 9});
    EXPECT_BOTH(weft::diff, (m_), {-2, 3, 4, 4})
    EXPECT(weft::diff(m_, 2, 1), {5, 0});
  }

  void use_segments() const {
    const Array keys = weft::from_host(device_, {7, 7, 2});
    const auto [values, counts, offsets] = weft::Runs(weft::run_length_encode(keys));
    EXPECT(weft::concat({values, counts, offsets}), {7, 2, 2, 1, 0, 2, 3});
    EXPECT_BOTH(weft::segmented_reduce, (Reduction::sum, m_, offsets), {4, 4, 6, 9})
    EXPECT_BOTH(weft::segmented_scan, (Reduction::sum, m_, offsets), {3, 4, 4, 1, 6, 9})
    const weft::KeyedResults keyed = weft::reduce_by_key(Reduction::max, m_, keys);
    EXPECT(keyed.keys, values);
    EXPECT(keyed.results, {3, 4, 5, 9});
  }

  void use_order() const {
    EXPECT_BOTH(weft::sort, (m_), {1, 3, 4, 1, 5, 9})
    EXPECT_BOTH(weft::argsort, (m_), {1, 0, 2, 0, 1, 2})
    EXPECT_BOTH(weft::lexsort, ({m_[1], m_[0]}), {1, 0, 2})
    EXPECT(weft::sort(m_, 0, weft::Order::descending), {3, 5, 9, 1, 1, 4});
    const weft::TopK top = weft::top_k(m_, 2);
    EXPECT(top.values, {4, 3, 9, 5});
    weft::top_k_into(m_, 2, top, 1, weft::Top::smallest);
    EXPECT(top.indices, {1, 0, 0, 1});
    EXPECT_BOTH(weft::quantiles, (m_, {0, 0.5}), {1, 3.5})
    EXPECT_BOTH(weft::quantile, (m_, 1), {9})
    EXPECT_BOTH(weft::median, (m_), {3.5})
    const auto options =
        weft::QuantileOptions().keep_dims().skip_nan().method(weft::QuantileMethod::lower);
    EXPECT(weft::median(m_, 0, options), {1, 1, 4});
  }

  void use_search() const {
    EXPECT_BOTH(weft::searchsorted, (m_[1], m_[0]), {1, 0, 1})
    EXPECT_BOTH(weft::isin, (m_[0], m_[1]), {0, 1, 0})
    EXPECT(weft::isin(m_[0], m_[1], true), {1, 0, 1});
    const auto [values, first, inverse, counts] = weft::UniqueAll(weft::unique_all(x_));
    EXPECT(first, {1, 0, 2, 4, 5});
    EXPECT(weft::unique(x_), values);
    EXPECT(weft::UniqueInverse(weft::unique_inverse(x_)).inverse, inverse);
    EXPECT(weft::UniqueCounts(weft::unique_counts(x_)).counts, counts);
    EXPECT_BOTH(weft::histogram, (x_, 3, 0, 9), {2, 3, 1})
    EXPECT_BOTH(weft::histogram, (x_, m_[1]), {4, 2})
    EXPECT_BOTH(weft::bincount, (m_[0]), {0, 1, 0, 1, 1})
    EXPECT(weft::bincount(m_[0], 6, m_[1]), {0, 5, 0, 1, 9, 0});
  }

  void use_indexing() const {
    const Array picks = weft::from_host(device_, {1, 0});
    EXPECT_BOTH(weft::select, (x_, x_ > 3), {4, 5, 9})
    EXPECT_BOTH(weft::nonzero, (m_ == 1), {0, 1, 1, 0})
    EXPECT_BOTH(weft::flatnonzero, (m_ == 1), {1, 3})
    EXPECT_BOTH(weft::take, (m_, picks), {1, 5, 9, 3, 1, 4})
    EXPECT(weft::take(m_, 7, 1, weft::IndexMode::clip), {4, 9});
    EXPECT_BOTH(weft::take_along_axis, (m_, picks.expand_dims(1)), {1, 1})
    EXPECT_BOTH(weft::gather, (m_, {picks, 2}), {9, 4})
    EXPECT_BOTH(weft::repeat, (m_, picks), {3, 1, 4})
    const Array into = weft::zeros_like(m_);
    weft::scatter_into(weft::Scatter::set, 1, {0}, into);
    weft::scatter_into(weft::Scatter::add, 2, {5}, into, 1,
                       weft::ScatterOptions().mode(weft::IndexMode::wrap).repeatable());
    weft::scatter_along_axis_into(weft::Scatter::max, 7, picks.expand_dims(1), into);
    EXPECT(into, {1, 7, 3, 7, 0, 2});
  }

  void use_random() const {
    const weft::Random random(stream_, 5);
    EXPECT(random.seed() == 5 && random.stream() == stream_);
    const auto again = [&](const Array& drawn, const auto& draw_into) {
      random.counter().assign(0);
      const Array into = weft::empty_like(drawn);
      draw_into(into);
      random.counter().assign(0);
      EXPECT(into, drawn);
    };
    again(random.uniform<float>(3), [&](const Array& into) { random.uniform_into(into, 0, 1); });
    again(random.normal<float>(3), [&](const Array& into) { random.normal_into(into, 0, 1); });
    again(random.integers<int>(3, 2, 9),
          [&](const Array& into) { random.integers_into(2, 8, into, weft::Endpoint::included); });
    again(random.permutation(5), [&](const Array& into) { random.permutation_into(into); });
  }

  void use_streams() const {
    const weft::Event start = stream_.record();
    const Array total = x_.copy().on(stream_);
    const weft::Graph graph = weft::capture(stream_, [&] { total += x_; });
    graph.launch();
    graph.launch(device_);
    EXPECT(total, x_ * 3);
    weft::Capture recording(graph.stream());
    EXPECT(stream_.is_capturing());
    recording.abort();
    device_.default_stream().wait(start);
    const weft::Event end = stream_.record();
    end.synchronize();
    stream_.synchronize();
    EXPECT(weft::elapsed(start, end).count() >= 0 && end.done() && stream_.done());
    EXPECT(weft::Stream::wrap(device_, stream_.native(), [] {}).device() == device_);
  }

  void use_ranks() const {
    const weft::Device cpu = weft::Device::cpu();
    const weft::Comm comm(cpu, weft::Comm::unique_id(cpu), 1, 0, 60);
    EXPECT(comm.rank() == 0 && comm.size() == 1 && comm.device() == cpu);
    const Array y = m_[0].copy_to(cpu);
    EXPECT_BOTH(comm.all_reduce, (Reduction::max, y), {3, 1, 4})
    EXPECT_BOTH(comm.all_gather, (y), {3, 1, 4})
    EXPECT_BOTH(comm.broadcast, (y, 0), {3, 1, 4})
    EXPECT_BOTH(comm.send_recv, (y, 0, 0), {3, 1, 4})
    EXPECT_BOTH(comm.all_to_all, (y), {3, 1, 4})
    EXPECT(comm.all_to_all(y, {{3, 3}}), y);
    comm.send(y, weft::Comm::no_rank);
    comm.receive_into(weft::Comm::no_rank, y);
    comm.synchronize(cpu);
  }

  void use_other_memory(const std::filesystem::path& folder) const {
    const weft::Device cpu = weft::Device::cpu();
    std::vector<float> own{1, 2, 3};
    bool is_deleted = false;
    Array wrapped = weft::wrap(cpu, own.data(), 2, 2, [&] { is_deleted = true; });
    weft::Access access(wrapped, weft::AccessMode::write);
    own[2] = 4;
    access.end();
    EXPECT(weft::from_dlpack(cpu, weft::to_dlpack(wrapped, weft::ConsumerStream::none())), {1, 4});
    EXPECT(weft::from_dlpack(cpu, weft::to_dlpack_legacy(wrapped, weft::ConsumerStream::none())),
           {1, 4});
    wrapped.reset();
    cpu.synchronize();
    EXPECT(is_deleted && !wrapped.has_value());

    weft::save(m_, folder / "m.npy");
    EXPECT(weft::load(device_, folder / "m.npy"), m_);
    const auto options =
        weft::FormatOptions().precision(1).threshold(2).edge_items(1).line_width(40);
    EXPECT(weft::to_string(x_ / 7, options) == "[0.4 ... 1.3]");
    std::ostringstream text;
    text << m_[0] << m_.shape() << m_.dtype() << cpu;
    EXPECT(text.str() == "[3 1 4](2, 3)int32cpu");
  }

  void cross_to_c() const {
    EXPECT(Array::adopt(Array::retain(x_.get()).release()),
           Array::from_call(WeftArray_Copy, x_.get()));
    const auto text = weft::Text::from_call(WeftArray_Format, weft::Operand(7).get(), nullptr);
    EXPECT(text.view() == "7" && text.str() == "7" && weft::Operands({x_, 1}).count() == 2);
    EXPECT(weft::StreamRef(stream_).get() == stream_.get() && weft::Dim3(4).data()[2] == 1);
    EXPECT(weft::IntList<std::int64_t>::from_pointer(m_.shape().data(), 1) == weft::Shape(2));
    const Slice slice(1, 5, 2);
    EXPECT(slice.start() == 1 && slice.stop() == 5 && slice.step() == 2);
    EXPECT(weft::ConsumerStream::native(nullptr).value() == weft::ConsumerStream::legacy().value());
    EXPECT(weft::ConsumerStream::per_thread().value() == WEFT_DLPACK_PER_THREAD_STREAM);
    auto code = weft::ErrorCode::internal;
    try {
      weft::check(WeftArray_CopyInto(x_.get(), m_.get()));
    } catch (const weft::Error& error) {
      code = error.code();
    }
    EXPECT(code == weft::ErrorCode::invalid_argument);
  }

  // This needs a GPU and the optional libraries, so it is only compiled.
  void use_gpu(const weft::Device& gpu) const {
    const Array product = weft::matmul(m_, m_[0], weft::MatMulOptions().dtype(DType::float32));
    weft::matmul_into(product, product, product[0]);

    weft::CompileOptions options;
    options.file_name = "fill.cu";
    options.architecture = gpu.compute_capability();
    options.compiler_options = {"-DVALUE=1"};
    options.headers = {{"fill.cuh", "template <class T> __global__ void fill(T*, T, void*) {}"}};
    options.instantiations = {"fill<int>"};
    const weft::Module module = weft::Module::compile("#include <fill.cuh>", options);
    const weft::Kernel fill = module.kernel(module.kernel_names()[0]);
    fill(weft::Launch::over(x_.size(), 32), x_, 1, nullptr);
    const std::vector<WeftArg> args{weft::to_arg(x_), weft::to_arg(1),
                                    weft::to_arg(weft::DeviceAddress{})};
    fill.launch(weft::Launch::grid({1, 2}, 32).shared(16).on(stream_), args.data(), 3);

    const weft::Param param = fill.params()[0];
    const weft::KernelCacheStats cache = weft::kernel_cache_stats();
    std::cout << fill.name() << fill.attribute(gpu, weft::KernelAttribute::registers) << param.name
              << weft::name(param.kind) << param.dtype.has_value() << param.ndim << param.nbytes
              << param.is_const << weft::Module::load(gpu, fill.module().image()).log()
              << weft::Module::compile(gpu, "").ptx() << weft::describe(weft::Library::nvrtc)
              << cache.compiled << cache.read_from_disk;
  }

 private:
  weft::Device device_ = weft::Device::open();
  weft::Stream stream_ = weft::Stream::create(device_, 1);
  Array x_ = weft::from_host<int>(device_, {3, 1, 4, 1, 5, 9});
  Array m_ = x_.reshape({2, -1});
};

}  // namespace

int main() {
  try {
    const Client client;
    client.use_devices();
    client.use_names();
    client.use_creation();
    client.use_views();
    client.use_copies();
    client.use_arithmetic();
    client.use_formulas();
    client.use_reductions();
    client.use_scans();
    client.use_segments();
    client.use_order();
    client.use_search();
    client.use_indexing();
    client.use_random();
    client.use_streams();
    client.use_ranks();
    client.use_other_memory(std::filesystem::current_path());
    client.cross_to_c();
    [[maybe_unused]] const auto only_compiled = &Client::use_gpu;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  return 0;
}
