"""Every route of the pages."""

from inbound.web.pages import (
    archive_many,
    deciding,
    feed_list,
    interests,
    mail,
    original,
    pipeline,
    publications,
    reader,
    reading,
    sign_in,
    uploads,
)

routes = [
    *sign_in.routes,
    *reading.routes,
    *deciding.routes,
    *archive_many.routes,
    *interests.routes,
    *mail.routes,
    *uploads.routes,
    *reader.routes,
    *original.routes,
    *publications.routes,
    *pipeline.routes,
    *feed_list.routes,
]
