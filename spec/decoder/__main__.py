"""The command line: `python3 -m decoder FILE` writes the original bytes to standard output."""

import argparse
import sys
from pathlib import Path

from . import features
from .from_end import read_from_end
from .from_front import read_from_front
from .members import list_members
from .pipelines import decode_chunks
from .verdicts import Refusal


def main() -> int:
    parser = argparse.ArgumentParser("python3 -m decoder", description="Decodes an lcz file.")
    parser.add_argument("file", type=Path)
    parser.add_argument("--from-end", action="store_true", help="find chunks through the indexes")
    parser.add_argument("--base", type=Path, help="a plain file, for chunks of pipeline 8")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--members", action="store_true", help="print the member table instead")
    instead.add_argument("--features", action="store_true", help="print what it uses instead")
    options = parser.parse_args()
    read = read_from_end if options.from_end else read_from_front
    try:
        records = read(options.file.read_bytes())
        base = options.base.read_bytes() if options.base else None
        if options.members:
            for member in list_members(records):
                print(member.offset, member.extent, repr(member.name)[1:])
        elif options.features:
            with features.recording() as seen:
                for _ in decode_chunks(records, base):
                    pass
            for name, values in sorted(seen.items()):
                print(f"{name}:", *sorted(values))
        else:
            sys.stdout.buffer.writelines(decode_chunks(records, base))
    except Refusal as refusal:
        print(f"{options.file}: {refusal.verdict}: {refusal}", file=sys.stderr)
        return 1
    except OSError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
