"""Loads liblcz and declares the calls in use. ctypes releases the GIL during each of them."""

import ctypes
from ctypes import (
    POINTER,
    PYFUNCTYPE,
    c_char_p,
    c_int,
    c_int64,
    c_size_t,
    c_uint64,
    c_void_p,
    py_object,
)
from pathlib import Path

STAT_COMPRESSED_BYTES = 2
STAT_ERRNO = 6
PARAM_BASE_OFFSET = 7

# A file's long reads and writes go in such steps, between which Python handles signals.
STEP_BYTES = 8 << 20

# What callbacks.c needs of Python, in its order.
_PYTHON_API = (
    "PyGILState_Ensure",
    "PyGILState_Release",
    "PyObject_CallFunction",
    "PyBytes_FromStringAndSize",
    "Py_DecRef",
    "PyErr_CheckSignals",
    "PyErr_Fetch",
    "PyErr_Restore",
)


class CudaWorkspace(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t))


class CudaBase(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t))


class RecordInfo(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("offset", c_uint64),
        ("stream_offset", c_uint64),
        ("kind", ctypes.c_uint32),
        ("size", ctypes.c_uint32),
    )


class Member(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("name", c_char_p),
        ("offset", c_uint64),
        ("size", c_uint64),
    )


_status = c_int
_handle = c_void_p
_new_handle = POINTER(c_void_p)
_new_size = POINTER(c_size_t)
_span = (c_void_p, c_size_t)
_callback = (c_void_p, py_object)  # one of callbacks.c, and a function that the caller keeps alive
_launch = (c_void_p, CudaWorkspace, c_void_p)

# The result's type, then those of the arguments.
_SIGNATURES: dict[str, tuple[object, ...]] = {
    "lcz_python_start": (None, c_void_p),
    "lcz_version": (c_char_p,),
    "lcz_strerror": (c_char_p, _status),
    "lcz_context_create": (_status, _new_handle),
    "lcz_context_destroy": (None, _handle),
    "lcz_message": (c_char_p, _handle),
    "lcz_set": (_status, _handle, c_int, c_int64),
    "lcz_set_type": (_status, _handle, c_char_p),
    "lcz_set_shape": (_status, _handle, POINTER(c_uint64), c_size_t),
    "lcz_set_device": (_status, _handle, c_char_p),
    "lcz_set_base": (_status, _handle, _handle),
    "lcz_base_open": (_status, _handle, c_char_p, _new_handle),
    "lcz_base_open_memory": (_status, _handle, *_span, _new_handle),
    "lcz_base_close": (None, _handle),
    "lcz_get_stat": (c_uint64, _handle, c_int),
    "lcz_on_progress": (None, _handle, c_void_p, c_void_p),
    "lcz_compress": (_status, _handle, *_span, *_span, _new_size),
    "lcz_decompress": (_status, _handle, *_span, *_span, _new_size),
    "lcz_compress_bound": (c_size_t, _handle, c_size_t),
    "lcz_decompressed_size": (_status, _handle, *_span, POINTER(c_uint64)),
    "lcz_writer_open": (_status, _handle, *_callback, _new_handle),
    "lcz_writer_open_fd": (_status, _handle, c_int, _new_handle),
    "lcz_writer_write": (_status, _handle, *_span),
    "lcz_writer_flush": (_status, _handle),
    "lcz_writer_finish": (_status, _handle),
    "lcz_writer_close": (None, _handle),
    "lcz_reader_open": (_status, _handle, *_callback, _new_handle),
    "lcz_reader_read": (_status, _handle, *_span, _new_size),
    "lcz_reader_close": (None, _handle),
    "lcz_seekable_open_fd": (_status, _handle, c_int, _new_handle),
    "lcz_seekable_open_callback": (_status, _handle, *_callback, c_uint64, _new_handle),
    "lcz_seekable_close": (None, _handle),
    "lcz_seekable_pread": (_status, _handle, *_span, c_uint64, _new_size),
    "lcz_seekable_message": (c_char_p, _handle, *_span),
    "lcz_seekable_size": (c_uint64, _handle),
    "lcz_seekable_chunk_count": (c_uint64, _handle),
    "lcz_seekable_chunks_decoded": (c_uint64, _handle),
    "lcz_seekable_record_count": (c_uint64, _handle),
    "lcz_seekable_read_record": (_status, _handle, c_uint64, POINTER(RecordInfo), *_span),
    "lcz_members_open": (_status, _handle, _new_handle),
    "lcz_members_next": (_status, _handle, POINTER(Member)),
    "lcz_members_message": (c_char_p, _handle),
    "lcz_members_close": (None, _handle),
    "lcz_cuda_load_kernels": (_status,),
    "lcz_cuda_compress_workspace_size": (_status, _handle, c_size_t, c_size_t, _new_size),
    "lcz_cuda_decompress_workspace_size": (_status, _handle, c_size_t, c_size_t, _new_size),
    "lcz_cuda_decompress_workspace_size_for": (_status, *_span, c_size_t, c_size_t, _new_size),
    "lcz_cuda_compress": (_status, _handle, *_span, *_span, *_launch),
    "lcz_cuda_decompress": (_status, *_span, *_span, *_launch),
    "lcz_cuda_compress_with_base_workspace_size": (_status, _handle, c_size_t, _new_size),
    "lcz_cuda_compress_with_base": (_status, _handle, CudaBase, *_span, *_span, *_launch),
    "lcz_cuda_decompress_with_base": (_status, CudaBase, *_span, *_span, *_launch),
    "lcz_cuda_compress_batch": (_status, _handle, *_span, c_size_t, *_launch),
    "lcz_cuda_decompress_batch": (_status, *_span, *_launch),
    "lcz_cuda_read": (_status, _handle, _handle, *_span, c_void_p),
}

# These raise what a callback raised.
_CALLING_BACK = (
    "lcz_compress",
    "lcz_decompress",
    "lcz_writer_open",
    "lcz_writer_write",
    "lcz_writer_flush",
    "lcz_writer_finish",
    "lcz_reader_open",
    "lcz_reader_read",
    "lcz_seekable_open_callback",
    "lcz_seekable_pread",
    "lcz_seekable_read_record",
    "lcz_members_next",
    "lcz_cuda_read",
)


def _load() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(str(Path(__file__).with_name("liblcz.so")))
    except OSError as error:
        raise ImportError(f"lcz cannot load its library; install it with pip: {error}") from error
    raise_kept = PYFUNCTYPE(_status, _status, py_object, py_object)(("lcz_python_raise", loaded))
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
        if name in _CALLING_BACK:
            function.errcheck = raise_kept
    addresses = (ctypes.cast(getattr(ctypes.pythonapi, name), c_void_p) for name in _PYTHON_API)
    loaded.lcz_python_start((c_void_p * len(_PYTHON_API))(*addresses))
    return loaded


library = _load()
