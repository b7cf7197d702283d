"""The events that a newsletter's verdict calls for."""

_ABOUT = """'newsletter_id', id, 'subject', subject, 'sender', sender_address, 'forwarded_by', forwarded_by,
            'publication_id', publication_id, 'verdict', verdict, 'reasons', reasons"""


def notices(newsletter: str, links: str) -> str:
    """SQL for the type and data of each event, given SQL for a row of `newsletters` and its links as JSON."""
    return f"""
        SELECT type, CASE type WHEN 'newsletter.received' THEN json_build_object({_ABOUT}, 'links', {links})
                               ELSE json_build_object({_ABOUT}) END
        FROM {newsletter}, unnest(CASE verdict
            WHEN 'held' THEN ARRAY['newsletter.held']
            WHEN 'flagged' THEN ARRAY['newsletter.received', 'newsletter.flagged']
            ELSE ARRAY['newsletter.received'] END) type"""
