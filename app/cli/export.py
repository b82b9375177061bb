"""`aplab export`: write a run as an offline handout."""

import argparse
from pathlib import Path

from . import inputs, serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="the data; default: the first example")
    add("-o", "--output", default="run.html", metavar="HTML", help="default: run.html")
    add("--point", metavar="NAME", help="explain this point's messages")
    add("--candidate", metavar="NAME", help="to this candidate; default: its final choice")
    inputs.add_data_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from aplab.app.hosts.handout import check_count, handout
    from aplab.app.model.view import Place
    from aplab.app.session import WATCHING, Message, Session

    setup, output = serve.page_setup(args), Path(args.output)
    check_count(len(setup.dataset))
    sources = [Path(name).resolve() for name in (args.file, args.preferences) if name]
    if output.resolve() in sources:
        raise ValueError(f"The handout would overwrite {output}. Choose another name with -o.")
    point, candidate = (_index(setup.dataset.names, name) for name in (args.point, args.candidate))
    session = Session(WATCHING, setup)
    session.state.run.advance()
    selection = {"point": point, "candidate": candidate}  # by default, the choice at the end
    session.handle(Message(do="select", arguments=selection, place=Place(at_end=True)))
    file = handout(setup, session.state.view, Place())
    try:
        output.write_bytes(file)
    except OSError as error:
        raise OSError(f"Cannot write {output}: {error.strerror}.") from None
    print(f"Wrote {output} ({len(file) / 1e6:.1f} MB). It opens in a browser, with no server.")
    return 0


def _index(names: tuple[str, ...], name: str | None) -> int | None:
    if name is not None and name not in names:
        raise ValueError(f"No point is named {name!r}. The names begin {', '.join(names[:5])}.")
    return None if name is None else names.index(name)
