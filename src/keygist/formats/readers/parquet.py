"""Parquet, a few rows at a time. A record's line is its row."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from keygist.errors import InputError
from keygist.extras import missing_extra
from keygist.formats import limits
from keygist.formats.readers.columns import Columns, names_for
from keygist.formats.readers.tables import as_text
from keygist.formats.records import Reading, Record
from keygist.formats.source import Source

_ROWS = 64


def read_parquet(source: Source, reading: Reading) -> Iterator[Record]:
    if advice := missing_extra("parquet", "reading Parquet"):
        raise InputError(advice)
    import pyarrow
    from pyarrow.parquet import ParquetFile

    with source.seekable() as file:
        try:
            yield from _records(ParquetFile(file), reading)
        except (pyarrow.ArrowException, UnicodeError) as error:
            raise InputError(f"damaged Parquet file: {' '.join(str(error).split())}") from error


def _records(table: Any, reading: Reading) -> Iterator[Record]:
    for group in map(table.metadata.row_group, range(table.num_row_groups)):
        for part in map(group.column, range(group.num_columns)):
            sizes = part.total_compressed_size, part.total_uncompressed_size
            limits.check_unpacked(*sizes, limits.FREE_IN_MEMORY)
    header = table.schema_arrow.names
    columns = Columns(header, names_for(header), reading)
    columns.check()
    batches = table.iter_batches(_ROWS, use_threads=False)
    rows = (
        r for batch in batches for r in zip(*(c.to_pylist() for c in batch.columns), strict=True)
    )
    for line, row in enumerate(rows, 1):
        fields = list(zip(header, row, strict=True))
        yield replace(
            columns.record([(name, _value(v)) for name, v in fields], line), fields=fields
        )


def _value(cell: Any) -> Any:
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return cell if isinstance(cell, list | dict) else as_text(cell if cell == cell else None)
