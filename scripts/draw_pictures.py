"""Draw the README's pictures from the real app: `.venv/bin/python -m scripts.draw_pictures`."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from tests.support.gateway import open_gateway
from tests.support.org import Org, fill_with_varied_cases
from tests.support.pilot import open_app

ASSETS = Path(__file__).parents[1] / "assets"


def save(user, name):
    # Without the web fonts, so that showing the picture fetches nothing.
    picture = re.sub(r"@font-face\s*{[^}]*}", "", user.app.export_screenshot())
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    (ASSETS / f"{name}.svg").write_text(
        picture.replace(user.shell.session.identity.slug, "maple-clinic")
    )


async def draw(org):
    async with open_app(org, size=(132, 22)) as user:
        await user.press("j")
        await user.sees("▶ tool book_visit", "Nightly 1")
        save(user, "cases")


if __name__ == "__main__":
    ASSETS.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, open_gateway() as gateway:
        os.environ["PINECALL_TUI_HOME"] = home
        org = Org(gateway)
        fill_with_varied_cases(org)
        asyncio.run(draw(org))
