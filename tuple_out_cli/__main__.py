"""The program's entry."""

import sys

INTERRUPTED = 130


def main() -> None:
    try:
        # Imported here, so that a Ctrl-C during start-up gives no traceback either.
        from tuple_out_cli.cli.app import run

        code = run()
    except KeyboardInterrupt:
        code = INTERRUPTED
    sys.exit(code)


if __name__ == "__main__":
    main()
