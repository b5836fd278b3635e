import argparse
import os
import sys
import tempfile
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
    serve.add_argument("--lan", action="store_true", help="let devices on this network join")
    demo = commands.add_parser("demo", help="try Aside on a throwaway sample school")
    demo.add_argument("--out", metavar="DIR", type=Path, help="write its exports there, and exit")
    for serving in (serve, demo):
        serving.add_argument("--port", type=_port, help="the port to listen on (default 8000)")
        serving.add_argument("--no-browser", action="store_true", help="don't open a browser")
    replay = commands.add_parser("replay", help="play game scripts and print how each ends")
    replay.add_argument("files", metavar="FILE", nargs="+", type=Path)
    roster = commands.add_parser("roster", help="print the students in a class list; saves nothing")
    roster.add_argument("file", metavar="FILE", type=Path)
    return parser


def _demo(out: Path | None, *, browser: bool) -> None:
    with tempfile.TemporaryDirectory(prefix="aside-demo-", ignore_cleanup_errors=True) as folder:
        # A sample school must never reach a real one's data or services.
        os.environ["ASIDE_DATA"] = folder
        for name in ("REDIS_URL", "EMAIL_URL", "ASIDE_PUBLIC_URL"):
            os.environ.pop(name, None)
        django.setup()
        from aside.demo import demo

        demo(out, browser=browser)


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

    if arguments.command == "roster":
        settings.configure(USE_I18N=False, INSTALLED_APPS=["people"])  # nor does a preview
        django.setup()
        from aside.rostering import print_preview

        print_preview(arguments.file)
        return
    if arguments.port:
        os.environ["ASIDE_PORT"] = str(arguments.port)
    if arguments.command == "demo":
        _demo(arguments.out, browser=not arguments.no_browser)
        return
    django.setup()
    from aside.server import serve

    serve(lan=arguments.lan, browser=not arguments.no_browser)
