"""Run a command with a new PostgreSQL server in GATEWORK_TEST_DATABASE_URL, then stop the server.

For example: python scripts/with_postgres.py pytest tests/skills/notes
"""

import os
import subprocess
import sys

from servers import Postgres, ServerError, end_on_terminate, scratch


def main() -> int:
    end_on_terminate()
    with scratch() as folder, Postgres(folder / "postgres") as server:
        environ = os.environ | {"GATEWORK_TEST_DATABASE_URL": server.url}
        return subprocess.run(sys.argv[1:], env=environ, check=False).returncode


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ServerError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
