import argparse
import os
import sys
from pathlib import Path

import django
from django.conf import settings


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="aside", description="Role-play and debrief sessions.")
    commands = parser.add_subparsers(dest="command", required=True)
    serve = commands.add_parser("serve", help="run Aside (the default)")
    serve.add_argument("--port", type=_port, help="the port to listen on (default 8000)")
    serve.add_argument("--lan", action="store_true", help="let devices on this network join")
    serve.add_argument("--no-browser", action="store_true", help="don't open a browser")
    replay = commands.add_parser("replay", help="play game scripts and print how each ends")
    replay.add_argument("files", metavar="FILE", nargs="+", type=Path)
    return parser


def main() -> None:
    words = sys.argv[1:]
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words = ["serve", *words]
    arguments = _parser().parse_args(words)

    # Each command is imported late, because it needs Django set up first.
    if arguments.command == "replay":
        settings.configure(USE_I18N=False)  # a replay touches no data folder
        from aside.replaying import replay_files

        sys.exit(replay_files(arguments.files))

    if arguments.port:
        os.environ["ASIDE_PORT"] = str(arguments.port)
    django.setup()
    from aside.server import serve

    serve(lan=arguments.lan, browser=not arguments.no_browser)
