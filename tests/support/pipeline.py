"""The real pipeline, driven by hand inside the test's own process."""

from contextlib import asynccontextmanager

from inbound.intake.accept import accept
from inbound.mail.model import Envelope
from inbound.process.analyse import Analyser
from inbound.process.batch import Batcher
from inbound.process.job import attempt
from inbound.process.reading import read, read_in_steps


class SameProcess:
    """Stands where the sandbox would, to spare each test the start of an interpreter."""

    async def run(self, function, *args):
        return (read if function is read_in_steps else function)(*args)


class Pipeline:
    def __init__(self, pool, settings):
        self.pool, self.settings, self.sandbox = pool, settings, SameProcess()
        self.batcher = None  # unless it is set, each attempt is as if in a worker of its own

    def configure(self, **changes):
        self.settings = self.settings.model_copy(update=changes)

    async def accept(self, raw, envelope=None, imported=False):
        limit = self.settings.max_body_bytes
        return await accept(self.pool, raw, envelope or Envelope(), max_bytes=limit, imported=imported)

    async def attempt(self, intake_id, batch_size=1):
        batcher = self.batcher or self.new_batcher(batch_size)
        return await attempt(self.pool, self.settings, batcher, intake_id)

    def new_batcher(self, size):
        return Batcher(self.pool, self.settings, Analyser(self.pool, self.settings, self.sandbox), size)

    async def deliver(self, raw, envelope=None, imported=False):
        """Accept and process a new mail. Returns the newsletter's id."""
        intake_id = await self.accept(raw, envelope, imported)
        await self.attempt(intake_id)
        newsletter_id, error = await self.row(
            """SELECT newsletters.id, error FROM inbound_intake intake
               LEFT JOIN newsletters USING (fingerprint) WHERE intake.id = %s""",
            intake_id,
        )
        assert newsletter_id, error
        return newsletter_id

    async def rows(self, query, *values):
        async with self.pool.connection() as connection:
            cursor = await connection.execute(query, values or None)
            return await cursor.fetchall() if cursor.description else []

    async def row(self, query, *values):
        (row,) = await self.rows(query, *values)
        return row

    async def value(self, query, *values):
        return (await self.row(query, *values))[0]

    async def count(self, table):
        return await self.value(f"SELECT count(*) FROM {table}")

    @asynccontextmanager
    async def failing_after(self, write, sqlstate="P0001"):
        """Make the database raise after a write such as "INSERT ON links"."""
        await self.rows(
            f"""CREATE FUNCTION sabotage() RETURNS trigger LANGUAGE plpgsql AS
                $$ BEGIN RAISE 'sabotaged' USING ERRCODE = '{sqlstate}'; END $$;
                CREATE TRIGGER sabotage AFTER {write} FOR EACH ROW EXECUTE FUNCTION sabotage()"""
        )
        yield
        await self.rows("DROP FUNCTION sabotage CASCADE")
