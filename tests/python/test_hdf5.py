"""The HDF5 filter, under h5py's own HDF5 and under the system's tools."""

import ctypes
import subprocess
from pathlib import Path
from typing import Any

import pytest
from needs import need_hdf5_filter, need_modules, need_program
from samples import RECORD, RECORD_NAME, field, flipped, run_python, walks

need_hdf5_filter()
need_modules("h5py")

import h5py
import lcz
import numpy as np

FILTER = 444
CHUNK = (100, 200)
NOISE = np.random.default_rng(1).integers(0, 256, (300, 500), "u1")


@pytest.fixture
def path(tmp_path: Path) -> Path:
    return tmp_path / "data.h5"


def write(path: Path, values: Any, **options: Any) -> None:
    with h5py.File(path, "w") as file:
        file.create_dataset("data", data=values, **{"chunks": CHUNK, **options})


def mandatory() -> Any:
    """h5py and netCDF make a filter optional."""
    properties = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    properties.set_filter(FILTER, h5py.h5z.FLAG_MANDATORY)
    return properties


def read(path: Path) -> Any:
    with h5py.File(path) as file:
        return file["data"][...]


def first_chunk(path: Path) -> bytes:
    with h5py.File(path) as file:
        skipped_filters, stored = file["data"].id.read_direct_chunk((0,) * file["data"].ndim)
    assert skipped_filters == 0
    return bytes(stored)


def tool(name: str, *arguments: object) -> subprocess.CompletedProcess[str]:
    command = [need_program(name), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def damage(path: Path) -> None:
    data = path.read_bytes()
    path.write_bytes(flipped(data, data.index(first_chunk(path)) + 100))


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (None, {}),
        ((0,), {}),
        ((1,), {"level": 1}),
        ((9, 2, 1, 7), {"level": 9, "type": "u16be", "row": 7}),
    ],
)
def test_a_chunk_is_the_stream_that_its_values_ask_for(
    path: Path, values: tuple[int, ...] | None, options: dict[str, Any]
) -> None:
    write(path, field(), compression=FILTER, compression_opts=values)
    assert first_chunk(path) == lcz.compress(field()[:100, :200], **options)
    assert np.array_equal(read(path), field())


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (field(dtype=">i2"), {"shuffle": True, "fletcher32": True}),
        (field(dtype="i4"), {"scaleoffset": 0}),
        (field(1000, 1000, "f8"), {"chunks": (1000, 1000)}),
    ],
)
def test_datasets_round_trip(path: Path, values: Any, options: dict[str, Any]) -> None:
    write(path, values, compression=FILTER, **options)
    assert first_chunk(path)[:8] == lcz.compress(b"")[:8]
    assert np.array_equal(read(path), values)


@pytest.mark.parametrize(("values", "chunks"), [(NOISE, CHUNK), (field(3, 5, "u1"), (1, 1))])
def test_only_an_optional_filter_declines_what_would_grow(
    path: Path, values: Any, chunks: tuple[int, int]
) -> None:
    write(path, values, chunks=chunks, dcpl=mandatory())
    assert lcz.decompress(first_chunk(path)) == values[: chunks[0], : chunks[1]].tobytes()
    assert np.array_equal(read(path), values)
    write(path, values, chunks=chunks, compression=FILTER)
    with h5py.File(path) as file:
        stored = file["data"].id.read_direct_chunk((0, 0))
    assert stored == (1, values[: chunks[0], : chunks[1]].tobytes())
    assert np.array_equal(read(path), values)


def test_h5repack_declines_as_its_flag_says(path: Path) -> None:
    write(path, NOISE, chunks=(100, 100))
    for flag in (0, 1):
        packed = path.with_name(f"{flag}.h5")
        assert tool("h5repack", "-f", f"UD={FILTER},{flag},1,3", path, packed).returncode == 0
        assert tool("h5diff", path, packed).returncode == 0
        with h5py.File(packed) as file:
            assert (file["data"].id.get_storage_size() == NOISE.nbytes) == flag


def test_fletcher32_checks_a_declined_chunk(path: Path) -> None:
    write(path, NOISE, compression=FILTER, fletcher32=True)
    data = path.read_bytes()
    path.write_bytes(flipped(data, data.index(NOISE[:100, :200].tobytes())))
    with pytest.raises(OSError, match=r"Fletcher32|filter returned failure"):
        read(path)


@pytest.mark.parametrize("version", ["earliest", "latest"])
@pytest.mark.parametrize("later", [None, ("set_fletcher32",), ("set_deflate", 1)])
def test_a_chunk_may_be_rewritten_across_the_point_of_declining(
    path: Path, version: str, later: Any
) -> None:
    """One of these has a stream of its own size. HDF5 would take that for the chunk before it."""
    steps = [np.pad(NOISE[0, :size], (0, 256 - size)) for size in range(100, 256, 2)]
    assert 256 in {len(lcz.compress(step)) for step in steps}
    properties = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    properties.set_filter(FILTER, h5py.h5z.FLAG_OPTIONAL)
    if later:
        getattr(properties, later[0])(*later[1:])
    with h5py.File(path, "w", libver=version) as file:
        file.create_dataset("data", 256 * len(steps), "u1", chunks=256, dcpl=properties)
    noise = NOISE.ravel()[: 256 * len(steps)]
    for values in (noise, np.concatenate(steps), noise):
        with h5py.File(path, "r+") as file:
            file["data"][...] = values
        assert np.array_equal(read(path), values)


def test_an_unfiltered_edge_chunk_may_become_whole(path: Path) -> None:
    properties = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    properties.set_chunk((256,))
    leave_edges_unfiltered = 2
    set_options = ctypes.CDLL(h5py.h5p.__file__).H5Pset_chunk_opts
    assert set_options(ctypes.c_int64(properties.id), leave_edges_unfiltered) == 0
    properties.set_filter(FILTER, h5py.h5z.FLAG_OPTIONAL)
    with h5py.File(path, "w", libver="latest") as file:
        space = h5py.h5s.create_simple((255,), (h5py.h5s.UNLIMITED,))
        h5py.h5d.create(file.id, b"data", h5py.h5t.STD_U8LE, space, properties)
        file["data"][:] = NOISE[0, :255]
    with h5py.File(path, "r+") as file:
        file["data"].resize((256,))
    assert np.array_equal(read(path)[:255], NOISE[0, :255])


@pytest.mark.parametrize(
    ("dtype", "chunks", "hints"),
    [
        (">i2", (60, 1, 200), {"type": "i16be", "shape": (60, 200)}),
        ("f4", (2, 3, 10, 50, 3), {"type": "f32", "shape": (2, 3, 10, 50, 3)}),
        ("u1", (60, 200), {"type": "u8", "shape": (60, 200)}),
        ("u1", (12_000,), {}),
        ("S4", (60, 200), {}),
        (("f4", (40, 3)), (100,), {"type": "f32", "shape": (100, 40, 3)}),
        ("c8", (60, 200), {"type": "f32x2", "shape": (60, 200)}),
        (RECORD, (3000,), {"type": RECORD_NAME}),
        ([("v", "i2", 100), ("s", "S7")], (300,), {"type": "i16x100,u8x7"}),
        ([("v", "i2", 129)], (300,), {}),
        (",".join(["u1,>f8"] * 24), (300,), {"type": ",".join(["u8,f64be"] * 24)}),
        (",".join(["u1,>f8"] * 25), (300,), {}),
    ],
)
def test_the_type_and_the_shape_are_passed_on(
    path: Path, dtype: Any, chunks: tuple[int, ...], hints: dict[str, Any]
) -> None:
    values = walks(chunks, dtype)
    for level in (2, 6):
        with h5py.File(path, "w") as file:
            options = {"chunks": chunks, "compression": FILTER, "compression_opts": (level,)}
            file.create_dataset("data", chunks, np.dtype(dtype), **options)[...] = values
        stream = first_chunk(path)
        assert stream == lcz.compress(lcz.decompress(stream), level, **hints)
        assert np.array_equal(read(path), values)


def test_no_hints_describe_shuffled_bytes(path: Path) -> None:
    write(path, field(), compression=FILTER, shuffle=True)
    assert first_chunk(path) == lcz.compress(lcz.decompress(first_chunk(path)))


def test_chunks_can_be_rewritten(path: Path) -> None:
    write(path, expected := field(), compression=FILTER)
    with h5py.File(path, "r+") as file:
        file["data"][90:110, 190:210] = expected[90:110, 190:210] = np.nan
    assert read(path).tobytes() == expected.tobytes()


@pytest.mark.parametrize(
    ("values", "cause"), [((10,), "from 1 to 9"), ((5, 3), "type width"), ((0,) * 5, "at most 4")]
)
def test_bad_values_fail_the_creation(path: Path, values: tuple[int, ...], cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        write(path, field(), compression=FILTER, compression_opts=values)


def test_damage_fails_only_its_own_chunk(path: Path) -> None:
    write(path, field(), compression=FILTER)
    damage(path)
    with h5py.File(path) as file:
        with pytest.raises(OSError, match=r"lcz: corrupt data|filter returned failure"):
            file["data"][0, 0]
        assert np.array_equal(file["data"][100:], field()[100:])


def test_a_size_that_damage_makes_false_is_not_allocated(path: Path) -> None:
    write(path, field(), compression=FILTER)
    gibibytes = flipped(lcz.compress(bytes(64 << 20)), 20) * 64
    with h5py.File(path, "r+") as file:
        file["data"].id.write_direct_chunk((0, 0), gibibytes)
    result = tool(
        "prlimit", f"--as={256 << 20}", need_program("h5dump"), "--enable-error-stack", path
    )
    assert "lcz: corrupt data" in result.stderr


@pytest.mark.parametrize("size", [0, 100, 79_999, 80_001, 4 << 20])
def test_a_stream_of_another_size_is_refused(path: Path, size: int) -> None:
    write(path, field(), compression=FILTER, shuffle=True)
    with h5py.File(path, "r+") as file:
        file["data"].id.write_direct_chunk((0, 0), lcz.compress(bytes(size)))
    with pytest.raises(OSError, match=r"size is not that of a chunk|filter returned failure"):
        read(path)


@pytest.mark.parametrize("earlier", [("set_fletcher32",), ("set_deflate", 0)])
def test_the_size_allows_for_an_earlier_filter(path: Path, earlier: Any) -> None:
    properties = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    getattr(properties, earlier[0])(*earlier[1:])
    write(path, field(), compression=FILTER, dcpl=properties)
    assert lcz.decompressed_size(first_chunk(path)) > 80_000
    assert np.array_equal(read(path), field())
    with h5py.File(path, "r+") as file:
        file["data"].id.write_direct_chunk((0, 0), lcz.compress(bytes(1 << 20)))
    dump = tool("h5dump", "--enable-error-stack", path)
    assert "lcz: the stream's size is not that of a chunk" in dump.stderr


@pytest.mark.parametrize(
    "dtype", [h5py.string_dtype(), [("n", "i2"), ("text", h5py.string_dtype())], [("v", "f4", 3)]]
)
def test_elements_are_measured_as_the_file_holds_them(path: Path, dtype: Any) -> None:
    values = np.zeros((20, 30), dtype)
    if values.dtype.hasobject:
        (values["text"] if values.dtype.names else values)[...] = b"some text"
    write(path, values, compression=FILTER, chunks=(20, 20))
    assert lcz.decompressed_size(first_chunk(path)) > 0
    assert np.array_equal(read(path), values)


def test_copied_properties_get_the_size_of_their_new_chunks(path: Path) -> None:
    write(path, field(), compression=FILTER, compression_opts=(3,))
    with h5py.File(path) as file:
        properties = file["data"].id.get_create_plist()
    write(path, field(dtype="i2"), chunks=(7, 9), dcpl=properties)
    assert first_chunk(path) == lcz.compress(field(dtype="i2")[:7, :9], 3)
    assert np.array_equal(read(path), field(dtype="i2"))


@pytest.mark.parametrize("stored", [(5,), (5, 0, 0, 0, 0x6C637A01, 80_000, 0)])
def test_a_dataset_with_fewer_values_is_read_and_written(path: Path, stored: Any) -> None:
    """Earlier releases stored these, and streams of a chunk's size: no chunk is declined."""
    code = f"""
import os, sys
del os.environ["HDF5_PLUGIN_PATH"]
import h5py
with h5py.File(sys.argv[1], "w") as file:
    options = dict(compression={FILTER}, compression_opts={stored}, allow_unknown_filter=True)
    file.create_dataset("data", (300, 200), "f4", chunks={CHUNK}, **options)
"""
    run_python(code, path)
    values = field(300, 200)
    values[200:] = np.frombuffer(NOISE, "f4", 20_000).reshape(CHUNK)
    with h5py.File(path, "r+") as file:
        assert file["data"].id.get_create_plist().get_filter(0)[2] == stored
        file["data"].id.write_direct_chunk((100, 0), lcz.compress(values[100:200]))
        file["data"][:100], file["data"][200:] = values[:100], values[200:]
    assert first_chunk(path) == lcz.compress(values[:100].tobytes())
    with h5py.File(path) as file:
        assert file["data"].id.read_direct_chunk((200, 0))[0] == 0
    assert read(path).tobytes() == values.tobytes()


def test_damage_is_named_to_h5dump(path: Path) -> None:
    write(path, field(), compression=FILTER)
    damage(path)
    result = tool("h5dump", "--enable-error-stack", path)
    assert result.returncode != 0
    assert "lcz: corrupt data" in result.stderr
    assert "Data filters" in result.stderr


def test_h5repack_adds_and_removes_the_filter(path: Path) -> None:
    packed, unpacked = path.with_name("packed.h5"), path.with_name("unpacked.h5")
    write(path, field())
    assert tool("h5repack", "-f", f"UD={FILTER},0,1,3", path, packed).returncode == 0
    assert first_chunk(packed) == lcz.compress(field()[:100, :200], 3)
    assert packed.stat().st_size < path.stat().st_size / 3
    assert "COMMENT lcz" in tool("h5dump", "-pH", packed).stdout
    assert tool("h5diff", path, packed).returncode == 0
    assert tool("h5repack", "-f", "NONE", packed, unpacked).returncode == 0
    assert first_chunk(unpacked) == field()[:100, :200].tobytes()
    assert np.array_equal(read(unpacked), field())
