"""`leafkey demo`, which serves both devices to a browser."""

import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import click

from leafkey.apps.demo.demo import Demo
from leafkey.apps.demo.site import demo_site
from leafkey.apps.web.server import Server
from leafkey.cli import options
from leafkey.cli.run import benchmark_headlines
from leafkey.core.process import stopping_on_signals


@click.command()
@click.option("--kiosk", is_flag=True, help="Start with the kiosk, and not the handheld.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@options.language
def command(kiosk: bool, port: int, no_browser: bool, language: str | None) -> None:
    """Try the handheld and the kiosk in a browser, with no Pi.

    They are served to this computer alone, and forget their finds when the demo ends.
    """

    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="leafkey-demo-"))
        demo = stack.enter_context(closing(Demo(Path(folder), benchmark_headlines)))
        demo.language_is_chosen = bool(language)
        stack.enter_context(stopping_on_signals(demo.ended.set))
        first, other = (demo.kiosk, demo.handheld) if kiosk else (demo.handheld, demo.kiosk)
        for simulator, its_port in ((first, port), (other, 0)):
            server = Server(demo_site(demo, simulator), "127.0.0.1", its_port)
            simulator.address = stack.enter_context(server).url
        demo.start(first)

        url = first.address + ("demo" if kiosk else "")
        url += f"?language={language}" if language else ""
        click.echo(f"The demo is at {url} (Ctrl-C ends it)")
        click.echo(f"The owner's password, for this run only, is {demo.password}")
        if sys.stdout.isatty() and not no_browser:
            click.launch(url)
        demo.ended.wait()
