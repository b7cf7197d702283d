"""Publications and sender rules."""

from starlette.exceptions import HTTPException

from inbound.db.pool import Connection
from inbound.library import senders
from inbound.library.paging import Page, page_in_memory
from inbound.library.read import publications
from inbound.library.write import deleting, editing, muting
from inbound.web.api.endpoint import Api, found
from inbound.web.api.inputs import ById, Id, Input, Paged, Text

api = Api()


class PublicationChange(Input):
    name: Text | None = None
    muted: bool | None = None
    remote_images: bool | None = None


class Merge(Input):
    into: Id


class BySender(Input):
    sender: Text


class NewRule(Input):
    rule: senders.Rule


@api("GET", "/api/publications")
async def list_publications(connection: Connection, given: Paged) -> Page[publications.Publication]:
    """List publications, the one that wrote last first."""
    return await publications.find_publications(connection, given.limit, given.after)


@api("GET", "/api/publications/{id}")
async def get_publication(connection: Connection, given: ById) -> publications.Publication:
    """Read one publication."""
    return found(await publications.get_publication(connection, given.id), "publication")


@api("PATCH", "/api/publications/{id}")
async def change_publication(
    connection: Connection, given: ById, body: PublicationChange
) -> publications.Publication:
    """Rename a publication, mute or unmute it, or let its issues load remote images."""
    await get_publication(connection, given)
    if body.name is not None:
        await editing.rename(connection, given.id, body.name)
    if body.muted is not None:
        await muting.set_muted(connection, given.id, body.muted)
    if body.remote_images is not None:
        await editing.set_remote_images(connection, given.id, body.remote_images)
    return await get_publication(connection, given)


@api("POST", "/api/publications/{id}/merge")
async def merge_publication(connection: Connection, given: ById, body: Merge) -> publications.Publication:
    """Move its past and future issues into another publication, and give that one."""
    if body.into == given.id or not await publications.get_publication(connection, body.into):
        raise HTTPException(400, "into: give the id of another publication.")
    found(await editing.merge(connection, given.id, body.into), "publication")
    return await get_publication(connection, ById(id=body.into))


@api("DELETE", "/api/publications/{id}")
async def delete_publication(connection: Connection, given: ById) -> None:
    """Delete a publication for good, with its mail and all that only it brought."""
    found(await deleting.delete_publication(connection, given.id), "publication")


@api("GET", "/api/senders")
async def list_rules(connection: Connection, given: Paged) -> Page[senders.SenderRule]:
    """List sender rules."""
    rules = await senders.list_rules(connection)
    return page_in_memory(rules, given.limit, given.after, lambda rule: rule.sender)


@api("PUT", "/api/senders/{sender:path}")
async def set_rule(connection: Connection, given: BySender, body: NewRule) -> senders.SenderRule:
    """Allow or mute an address or an @domain."""
    await muting.set_rule(connection, given.sender, body.rule)
    return senders.SenderRule(senders.normal_sender(given.sender), body.rule)


@api("DELETE", "/api/senders/{sender:path}")
async def forget_rule(connection: Connection, given: BySender) -> None:
    """Forget a rule. If it muted the sender, their links come back, and their Allow if they had one."""
    if not await muting.set_rule(connection, given.sender, None):
        raise HTTPException(404, "sender: there is no rule for it.")
