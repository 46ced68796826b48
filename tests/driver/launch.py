"""Runs one kernel on one GPU, with none of the tool's code: launch.py DEVICE FATBIN KERNEL THREADS.

The kernel takes what cmake/test_kernel.cu takes. Prints "error N", or the first two words.
"""

import ctypes
import sys
from pathlib import Path

cuda = ctypes.CDLL("libcuda.so.1")


def call(name, *arguments):
    code = getattr(cuda, name)(*arguments)
    if code:
        print("error", code)
        sys.exit()


device, address, seed = ctypes.c_int(), ctypes.c_uint64(), ctypes.c_uint()
context, module, function = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
words = (ctypes.c_uint * 66)()
size = ctypes.c_size_t(ctypes.sizeof(words))
parameters = (ctypes.c_void_p * 2)(ctypes.addressof(address), ctypes.addressof(seed))

call("cuInit", 0)
call("cuDeviceGet", ctypes.byref(device), int(sys.argv[1]))
call("cuDevicePrimaryCtxRetain", ctypes.byref(context), device)
call("cuCtxSetCurrent", context)
call("cuModuleLoadData", ctypes.byref(module), Path(sys.argv[2]).read_bytes())
call("cuModuleGetFunction", ctypes.byref(function), module, sys.argv[3].encode())
call("cuMemAlloc_v2", ctypes.byref(address), size)
call("cuMemcpyHtoD_v2", address, words, size)
call("cuLaunchKernel", function, 1, 1, 1, int(sys.argv[4]), 1, 1, 0, None, parameters, None)
call("cuCtxSynchronize")
call("cuMemcpyDtoH_v2", words, address, size)
print("words", words[0], words[1])
