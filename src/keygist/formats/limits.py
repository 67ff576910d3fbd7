"""How much a file may hold. Each is far above real use, and bounds the memory that one can take."""

from keygist.errors import InputError

RECORD_CHARACTERS = 20_000_000  # a document, a line or a row: about forty novels
WHOLE_FILE = 250_000_000  # characters or bytes, of a format that cannot be streamed
NESTING = 500  # of JSON
BLANK_LINES = 2_000_000  # in a row; a sheet has half as many rows
PDF_PAGES = 10_000
# Packed data may grow this many times, or to the size that is free.
PACKING_RATIO = 200
FREE_STREAMED, FREE_IN_MEMORY = 1_000_000_000, 100_000_000


class TooLongError(InputError):
    """Of one record, so that reading can go on after it."""

    def __init__(self) -> None:
        super().__init__(f"longer than the limit of {RECORD_CHARACTERS:,} characters for a record")


def check_unpacked(packed: int, unpacked: int, free: int) -> None:
    if unpacked > max(free, PACKING_RATIO * packed):
        raise InputError(
            f"unpacks to over {free // 10**6:,} MB and {PACKING_RATIO} times its size, "
            "which is the limit"
        )


def check_whole_file(size: int) -> None:
    if size > WHOLE_FILE:
        raise InputError(
            f"larger than the limit of {WHOLE_FILE // 10**6} MB for this format; "
            "split it, or use JSON Lines or CSV"
        )
