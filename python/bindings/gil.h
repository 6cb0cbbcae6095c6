#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>

namespace covey::python {

/// Makes a call of Python's C API that may take the GIL. Before 3.14, a daemon thread that does so while the
/// interpreter exits is ended by unwinding its stack, which aborts the process if C++ frames are on it. Such a thread
/// sleeps here until the process is gone, as it does in later Pythons. The C API throws nothing else.
template <class Call>
auto or_sleep_through_exit(Call call) noexcept {
  try {
    return call();
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

/// Lets other Python threads run while it lives. Unlike nanobind's own, it is safe on a daemon thread.
class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { take_gil(); }

  /// Calls a Python function, with the GIL for that long. Throws what it raises.
  void call(nanobind::handle function) {
    take_gil();
    PyObject* result = or_sleep_through_exit([&] { return PyObject_CallNoArgs(function.ptr()); });
    const Release again{state_};
    if (result == nullptr) throw nanobind::python_error();
    Py_DECREF(result);
  }

 private:
  struct Release {
    PyThreadState*& state;
    ~Release() { state = PyEval_SaveThread(); }
  };

  void take_gil() const {
    or_sleep_through_exit([&] { PyEval_RestoreThread(state_); });
  }

  PyThreadState* state_;
};

}  // namespace covey::python
