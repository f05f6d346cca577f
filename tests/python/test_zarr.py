"""The codecs for numcodecs and Zarr, alone and under Xarray and a Dask cluster."""

import json
import pickle
from pathlib import Path
from typing import Any, Literal

import pytest
from needs import need_installed_package, need_modules
from samples import field, flipped, run_python

need_modules("numcodecs", "zarr")

import lcz
import numcodecs
import numpy as np
import zarr
from lcz.numcodecs import Lcz
from lcz.zarr import LczCodec
from zarr.codecs import Crc32cCodec, GzipCodec, ShardingCodec
from zarr.metadata.migrate_v3 import migrate_v2_to_v3

Format = Literal[2, 3]
CODECS: dict[int, Any] = {2: Lcz, 3: LczCodec}


def store(path: Path, values: Any, version: Format, **layout: Any) -> None:
    array = zarr.create_array(
        str(path),
        shape=values.shape,
        dtype=values.dtype,
        chunks=(100, 200),
        compressors=CODECS[version](level=3),
        zarr_format=version,
        **layout,
    )
    array[...] = values


def test_numcodecs_keeps_memory_order_and_fills_out() -> None:
    codec = numcodecs.get_codec({"id": "lcz", "level": 2})
    values = field().T
    encoded = codec.encode(values)
    assert encoded == lcz.compress(field(), 2)
    assert codec.decode(encoded) == field().tobytes()
    assert np.array_equal(codec.decode(encoded, np.empty_like(values)), values)
    with pytest.raises(ValueError, match="`out` has 600001"):
        codec.decode(encoded, bytearray(600_001))


def test_settings_survive_json_and_pickle() -> None:
    settings: dict[str, Any] = {"level": 7, "type": "f32", "row": 500, "gpu_decodable": True}
    old, new = Lcz(**settings), LczCodec(**{**settings, "row": np.int64(500)})
    assert json.loads(json.dumps(new.to_dict())) == {"name": "lcz", "configuration": settings}
    assert old.get_config() == {"id": "lcz", **settings}
    assert numcodecs.get_codec(old.get_config()) == pickle.loads(pickle.dumps(old)) == old != Lcz()
    assert LczCodec.from_dict(new.to_dict()) == pickle.loads(pickle.dumps(new)) == new
    assert LczCodec.from_dict({"name": "lcz"}) == LczCodec() != new
    assert old.encode(field()) == lcz.compress(field(), **settings)


@pytest.mark.parametrize("version", [2, 3])
def test_a_bad_setting_fails_at_once(version: Format) -> None:
    with pytest.raises(ValueError, match="from 1 to 9"):
        CODECS[version](level=0)


@pytest.mark.parametrize(
    ("version", "layout"), [(2, {}), (2, {"order": "F"}), (3, {}), (3, {"shards": (200, 400)})]
)
def test_arrays_round_trip(tmp_path: Path, version: Format, layout: dict[str, Any]) -> None:
    store(tmp_path, field(), version, **layout)
    assert np.array_equal(zarr.open_array(str(tmp_path))[50:, 150:], field()[50:, 150:])


@pytest.mark.parametrize(("version", "key"), [(2, "0.0"), (3, "c/0/0")])
def test_a_chunk_is_a_checked_lcz_stream(tmp_path: Path, version: Format, key: str) -> None:
    store(tmp_path, field(), version)
    chunk = tmp_path / key
    assert chunk.read_bytes() == lcz.compress(field()[:100, :200], 3)
    chunk.write_bytes(flipped(chunk.read_bytes(), 100))
    with pytest.raises(lcz.CorruptError):
        zarr.open_array(str(tmp_path))[0, 0]


@pytest.mark.parametrize(("version", "key"), [(2, "0.0"), (3, "c/0/0")])
@pytest.mark.parametrize("size", [0, 100, 79_996, 80_004])
def test_a_stream_of_another_size_is_refused(
    tmp_path: Path, version: Format, key: str, size: int
) -> None:
    store(tmp_path, field(), version)
    (tmp_path / key).write_bytes(lcz.compress(bytes(size)))
    with pytest.raises(ValueError, match="cannot reshape"):
        zarr.open_array(str(tmp_path))[0, 0]


def test_a_stream_far_larger_than_its_chunk_is_not_decoded(tmp_path: Path) -> None:
    store(tmp_path, field(), 3)
    (tmp_path / "c/0/0").write_bytes(lcz.compress(bytes(1 << 20)))
    with pytest.raises(lcz.OutputFullError, match="1048576 bytes"):
        zarr.open_array(str(tmp_path))[0, 0]


@pytest.mark.filterwarnings("ignore:Combining a `sharding_indexed` codec")
@pytest.mark.parametrize(
    ("values", "layout"),
    [
        (field(20, 20), {"compressors": [Crc32cCodec(), GzipCodec(level=0), LczCodec()]}),
        (field(20, 20, "u1"), {"serializer": ShardingCodec(chunk_shape=(1, 1))}),
        (np.array(["long" * 100_000, "short"], "T"), {}),
    ],
)
def test_codecs_before_this_one_may_enlarge_a_chunk(values: Any, layout: dict[str, Any]) -> None:
    layout = {"compressors": LczCodec(), "chunks": values.shape, **layout}
    assert np.array_equal(zarr.create_array({}, data=values, **layout)[...], values)


@pytest.mark.parametrize(("dtype", "order"), [("f4", "C"), (">i2", "F")])
def test_format_2_migrates_to_format_3(
    tmp_path: Path, dtype: str, order: Literal["C", "F"]
) -> None:
    values, settings = field(dtype=dtype), Lcz(level=2, type="u16", row=200)
    zarr.create_array(
        tmp_path, data=values, chunks=(100, 200), order=order, compressors=settings, zarr_format=2
    )
    migrate_v2_to_v3(input_store=zarr.storage.LocalStore(tmp_path))
    codec = json.loads((tmp_path / "zarr.json").read_text())["codecs"][-1]
    assert codec == {"name": "lcz", "configuration": {"level": 2, "type": "u16", "row": 200}}
    assert np.array_equal(zarr.open_array(tmp_path, zarr_format=3)[...], values)


def test_migration_finds_the_codec_without_importing_it(tmp_path: Path) -> None:
    need_installed_package()
    store(tmp_path, field(), 2)
    code = """
import sys, zarr.metadata.migrate_v3 as migration, zarr.storage
migration.migrate_v2_to_v3(input_store=zarr.storage.LocalStore(sys.argv[1]))
"""
    run_python(code, tmp_path)
    assert np.array_equal(zarr.open_array(tmp_path, zarr_format=3)[...], field())


@pytest.mark.parametrize("version", [2, 3])
def test_readers_find_the_codec_without_importing_it(tmp_path: Path, version: Format) -> None:
    need_installed_package()
    store(tmp_path, field(dtype="i4"), version)
    code = "import sys, zarr; print(zarr.open_array(sys.argv[1])[...].sum())"
    assert int(run_python(code, tmp_path)) == field(dtype="i4").sum()


def test_xarray_spreads_the_work_over_a_dask_cluster(tmp_path: Path) -> None:
    need_modules("dask", "distributed", "xarray")
    import xarray
    from distributed import Client, LocalCluster

    values = field(800, 500)
    dataset = xarray.Dataset({"height": (("y", "x"), values)}).chunk({"y": 50})
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            processes=True,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            local_directory=str(tmp_path),
        ) as cluster,
        Client(cluster) as client,
    ):
        for version, key in ((2, "3.0"), (3, "c/3/0")):
            path = tmp_path / f"format{version}.zarr"
            encoding = {"height": {"compressors": [CODECS[version]()]}}
            dataset.to_zarr(path, zarr_format=version, encoding=encoding, consolidated=False)
            assert (path / "height" / key).read_bytes() == lcz.compress(values[150:200])
            restored = xarray.open_zarr(path, consolidated=False).height
            assert restored.chunks
            assert np.array_equal(restored.compute(), values)
        # A worker holds an idle context once it has coded a chunk.
        coded = client.run(lambda: bool(__import__("lcz")._context._idle))
    assert list(coded.values()) == [True, True]
