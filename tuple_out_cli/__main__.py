"""The program starts here."""

import gc
import sys

INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    # Little here makes cycles, and looking for them took a tenth of start-up.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        # This is imported here, so that a Ctrl-C during start-up gives no traceback either.
        from tuple_out_cli.cli.app import run

        code = run()
    except KeyboardInterrupt:
        code = INTERRUPTED
    gc.freeze()  # Otherwise Python would search all of memory for cycles once more as it exits.
    sys.exit(code)


if __name__ == "__main__":
    main()
