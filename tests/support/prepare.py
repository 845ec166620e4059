"""Install the gateway, and have Python compile the modules that it starts with."""

import subprocess

from pinecall_tui.demo.install import install_gateway, python_of
from pinecall_tui.demo.services import SERVER

IMPORT = "import server.gateway; server.gateway.import_gateway()"


def main():
    environment = install_gateway(print, voice=True)
    if not any(environment.glob("lib/*/site-packages/pinecall_runtime/__pycache__")):
        variables = {"PYTHONPATH": str(SERVER.parent), "PYTHONSAFEPATH": "1", "HF_HUB_OFFLINE": "1"}
        argv = [python_of(environment), "-c", IMPORT]
        subprocess.run(argv, cwd=environment, env=variables, check=True)


if __name__ == "__main__":
    main()
