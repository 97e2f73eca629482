"""The work of size.py with pyarrow alone, batch by batch. Each prints its result as JSON."""

import json
import sys
import zlib

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq


def batches(path, columns=()):
    if path.endswith(".parquet"):
        return pq.ParquetFile(path, pre_buffer=False).iter_batches(10_000)
    return pa.csv.open_csv(
        path,
        pa.csv.ReadOptions(block_size=4 << 20),
        pa.csv.ParseOptions(newlines_in_values=True),
        pa.csv.ConvertOptions(include_columns=list(columns)),
    )


def count(path):
    return sum(len(batch) for batch in batches(path, ["Id"]))


def filtered(path, text, out):
    found = batches(path)
    with pa.csv.CSVWriter(out, found.schema) as writer:
        for batch in found:
            writer.write(batch.filter(pc.match_substring(batch["Title"], text)))


def aggregate(path):
    parts = []
    for batch in batches(path, ["Id", "Body"]):
        rows = pa.table({"group": batch["Id"].to_numpy() % 100, "n": pc.utf8_length(batch["Body"])})
        parts.append(rows.group_by("group").aggregate([("n", "sum"), ("n", "count")]))
    sums = (
        pa.concat_tables(parts).group_by("group").aggregate([("n_sum", "sum"), ("n_count", "sum")])
    )
    return sorted([row["group"], row["n_sum_sum"], row["n_count_sum"]] for row in sums.to_pylist())


def groups(path):
    counts = batches(path, ["Tags"]).read_all().group_by("Tags").aggregate([([], "count_all")])
    return len(counts.sort_by("Tags"))


def parquet(path, out):
    found = batches(path)
    with pq.ParquetWriter(out, found.schema, compression="zstd") as writer:
        for batch in found:
            writer.write(batch)


def digest(path):
    """A checksum of each column's values in order, however they are quoted or batched."""
    sums = {}
    for batch in batches(path):
        for name in batch.schema.names:
            cells = pa.ListArray.from_arrays([0, len(batch)], batch[name].cast(pa.string()))
            text = pc.binary_join(cells, "\0")[0].as_buffer()
            sums[name] = zlib.crc32(b"\0", zlib.crc32(text, sums.get(name, 0)))
    return sums


if __name__ == "__main__":
    works = {work.__name__: work for work in (count, filtered, aggregate, groups, parquet, digest)}
    print(json.dumps(works[sys.argv[1]](*sys.argv[2:])))
