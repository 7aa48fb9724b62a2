"""A read-only connection to PostgreSQL, MariaDB or MySQL.

No error repeats any of the URL or the driver's own words, or is chained to one that might.
"""

import re
import ssl
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from analytics.errors import AnalyticsError
from analytics.ingest.archives.archive import Record

URL_VARIABLE = "STUDYPATH_MOODLE_DB"
# The password runs to the last @, so that none of it can be taken for the host.
_URL = re.compile(
    r"(?P<scheme>postgres|postgresql|pgsql|mariadb|mysql|mysqli)(?:\+\w+)?://"
    r"(?P<user>[^:@]+)(?::(?P<password>.*))?@(?P<rest>[^@#]*)"
)
OPTIONS = ("prefix", "schema", "socket", "ssl_ca", "site")
SILENT_SECONDS = 600  # after which a server that says nothing is given up
SEE_DOCS = "docs/moodle.md has the GRANT statements."
REFUSED = ("Moodle's database refused the account or its password.", f"Check {URL_VARIABLE}.")
UNKNOWN = ("The server has no such database for this account.", f"Check {URL_VARIABLE}.")
DENIED = ("The account may not read one of Moodle's tables.", SEE_DOCS)
# By PostgreSQL's SQLSTATE or MySQL's error number.
PROBLEMS = {
    "28000": REFUSED, "28P01": REFUSED, "1045": REFUSED, "1698": REFUSED, "1130": REFUSED,
    "3D000": UNKNOWN, "1044": UNKNOWN, "1049": UNKNOWN,
    "42501": DENIED, "1142": DENIED, "1143": DENIED,
}  # fmt: skip


class SiteError(AnalyticsError):
    """Moodle's database cannot be read, so no further course can be."""


@dataclass(frozen=True)
class _Address:
    is_postgres: bool
    user: str
    host: str
    port: int | None
    database: str
    options: dict[str, str]
    password: str = field(repr=False)


class Site:
    """In a query, `{course}` stands for that table under the site's prefix."""

    def __init__(self, connection: Any, is_postgres: bool, options: dict[str, str]) -> None:
        self._connection, self._is_postgres = connection, is_postgres
        if not is_postgres:
            self._run("SET SESSION sql_mode = 'ANSI_QUOTES'")
        own = "current_schema()" if is_postgres else "database()"
        schema = f"'{options['schema']}'" if "schema" in options else own
        self._schema = f'"{options["schema"]}".' if "schema" in options else ""
        self.web = options.get("site", "").rstrip("/")  # only config.php knows it
        readable = defaultdict(set)  # both servers list only what the account may use
        with self.snapshot():
            for table, column in self._run(
                "SELECT table_name, column_name FROM information_schema.columns "
                f"WHERE table_schema = {schema}"
            )[1]:
                readable[table].add(column)
        self.prefix = _prefix(set(readable), options.get("prefix"))
        self.columns = {
            table.removeprefix(self.prefix): columns
            for table, columns in readable.items()
            if table.startswith(self.prefix) and re.fullmatch(r"\w+", table)
        }

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """A transaction that cannot write, and in which all tables are as of one moment."""
        self._run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        try:
            yield
        finally:
            with suppress(Exception):  # if the line is dead, the next query says so
                self._connection.rollback()

    def records(self, query: str, key: str = "") -> list[Record]:
        """As a backup has them: text, and without the fields that are blank."""
        names, rows = self._run(re.sub(r"\{(\w+)\}", rf'{self._schema}"{self.prefix}\1"', query))
        cells = (zip(names, row, strict=True) for row in rows)
        return [
            Record.under(key, [(name, text) for name, cell in row if (text := _text(cell))])
            for row in cells
        ]

    def checksum(self, columns: list[str]) -> str:
        """SQL for a number that changes when any of these columns does, in any row of a group."""
        text = "TEXT" if self._is_postgres else "CHAR"
        cells = ", ".join(f"coalesce(CAST(\"{name}\" AS {text}), '')" for name in columns)
        row = f"concat_ws('|', {cells})"
        if self._is_postgres:
            return f"sum(hashtextextended({row}, 0))"
        return f"sum(CAST(conv(left(sha2({row}, 256), 15), 16, 10) AS UNSIGNED))"

    def _run(self, query: str) -> tuple[list[str], list[Any]]:
        try:
            with closing(self._connection.cursor()) as cursor:
                cursor.execute(query)
                names = [column[0] for column in cursor.description or ()]
                return names, cursor.fetchall() if names else []
        except Exception as error:  # a line that is cut can fail in any part of a driver
            problem = _in_words(
                error,
                "Moodle's database stopped answering",
                "What was saved is whole, and the next run goes on from there.",
            )
        raise problem


@contextmanager
def connected(url: str) -> Iterator[Site]:
    address = _parsed(url)
    if not find_spec("pg8000" if address.is_postgres else "pymysql"):
        raise SiteError(
            "The drivers for Moodle's database are not installed.",
            'In StudyPath\'s folder, run: pip install ".[moodle]"',
        )
    try:
        connection = _connect(address)
    except Exception as error:
        remedy = f"Check the host, the port and any certificate in {URL_VARIABLE}."
        connection = _in_words(error, "Moodle's database cannot be reached", remedy)
    if isinstance(connection, SiteError):
        raise connection
    try:
        yield Site(connection, address.is_postgres, address.options)
    finally:
        with suppress(Exception):
            connection.close()


def _parsed(url: str) -> _Address:
    with suppress(ValueError):
        if parts := _URL.fullmatch(url.strip()):
            rest = urlsplit(f"//{parts['rest']}")
            options = dict(parse_qsl(rest.query, keep_blank_values=True))
            names = options.get("prefix", "") + options.get("schema", "")
            known = options.keys() <= set(OPTIONS) and re.fullmatch(r"\w*", names)
            if rest.path[1:] and known and re.match("https?://", options.get("site", "http://")):
                return _Address(
                    parts["scheme"].startswith("p"),
                    unquote(parts["user"]),
                    rest.hostname or "localhost",
                    rest.port,
                    unquote(rest.path[1:]),
                    options,
                    unquote(parts["password"] or ""),
                )
    raise SiteError(
        f"{URL_VARIABLE} {'is not a URL that can be used' if url else 'is not set'}.",
        "Set it to postgresql://USER:PASSWORD@HOST/DATABASE, or the same with mariadb:// or "
        f"mysql://. After a ? it may have {', '.join(OPTIONS)}.",
    )


def _connect(address: _Address) -> Any:
    authority, socket = address.options.get("ssl_ca"), address.options.get("socket")
    verified = ssl.create_default_context(cafile=authority) if authority else None
    same: dict[str, Any] = {
        "user": address.user,
        "password": address.password.encode(),
        "host": address.host,
        "database": address.database,
    }
    if address.is_postgres:
        import pg8000.dbapi

        return pg8000.dbapi.connect(
            **same,
            port=address.port or 5432,
            unix_sock=socket,
            ssl_context=verified,
            timeout=SILENT_SECONDS,
            application_name="StudyPath",
        )
    import pymysql

    return pymysql.connect(
        **same,
        port=address.port or 3306,
        unix_socket=socket,
        ssl=verified,
        read_timeout=SILENT_SECONDS,
        charset="utf8mb4",
    )


def _text(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def _in_words(error: Exception, problem: str, remedy: str) -> SiteError:
    said = error.args[0] if error.args and not isinstance(error, OSError) else None
    code = said.get("C") if isinstance(said, dict) else said if isinstance(said, int) else None
    cause = f"error {code}" if code else type(error.__cause__ or error).__name__
    return SiteError(*PROBLEMS.get(str(code), (f"{problem} ({cause}).", remedy)))


def _prefix(tables: set[str], chosen: str | None) -> str:
    ending = "course_modules_completion"
    found = sorted(table.removesuffix(ending) for table in tables if table.endswith(ending))
    found = [one for one in found if re.fullmatch(r"\w*", one) and chosen in (None, one)]
    if len(found) > 1:
        raise SiteError(
            f"The database holds several Moodle sites, with the prefixes {', '.join(found)}.",
            f"Add ?prefix={found[0]} or another to {URL_VARIABLE}.",
        )
    if not found:
        raise SiteError(
            "The account can see no Moodle tables there.",
            f"Check the database, and any prefix or schema, in {URL_VARIABLE}. {SEE_DOCS}",
        )
    return found[0]
