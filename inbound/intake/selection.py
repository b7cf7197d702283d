"""Which of an archive's messages are newsletters, judged by their folder, headers and unsubscribe link."""

import csv
import re
import unicodedata
from collections.abc import Iterable
from enum import Enum

from inbound.intake.unsubscribe_link import offers_to_unsubscribe
from inbound.mail import headers


class Skip(Enum):
    PRIVATE = "not list or bulk mail"
    FOLDER = "in Spam, Trash, Sent or Drafts"
    NOT_MAIL = "not mail"


# As Gmail, Outlook, Apple Mail and Thunderbird name them, in the most used languages.
_LEFT_OUT = """
    spam, junk, junk e-mail, junk email, junk mail, bulk mail, trash, bin, deleted, deleted items,
    deleted messages, sent, sent items, sent mail, sent messages, drafts, draft, outbox, unsent messages,
    papierkorb, gelöschte elemente, gelöschte objekte, gesendet, gesendete elemente, gesendete objekte,
    junk-e-mail, entwürfe,
    corbeille, éléments supprimés, envoyé, envoyés, messages envoyés, éléments envoyés, indésirables,
    courrier indésirable, pourriel, brouillons,
    papelera, elementos eliminados, enviado, enviados, elementos enviados, correo no deseado, borradores,
    lixeira, lixo, caixote do lixo, itens excluídos, itens enviados, lixo eletrônico, rascunhos,
    cestino, posta eliminata, inviati, posta inviata, posta indesiderata, bozze,
    prullenbak, verwijderde items, verzonden, verzonden items, ongewenste e-mail, concepten,
    papperskorgen, papperskorg, skickat, skräppost, papirkurv, sendt, søppelpost, utkast, kladder,
    roskakori, roskaposti, lähetetyt, luonnokset,
    kosz, wysłane, wersje robocze, koš, odeslané, odeslaná pošta, koncepty,
    kuka, elküldött, coș de gunoi, trimise, çöp kutusu, gönderilenler, gönderildi, taslaklar,
    спам, корзина, удаленные, отправленные, черновики, кошик, надіслані, чернетки,
    ανεπιθύμητα, κάδος απορριμμάτων, απεσταλμένα, ספאם, אשפה, נשלח, דואר יוצא,
    المهملات, البريد المرسل, الرسائل غير المرغوب فيها, sampah, terkirim, thư rác, thùng rác, đã gửi,
    迷惑メール, ゴミ箱, ごみ箱, 送信済み, 送信済みメール, 下書き,
    垃圾邮件, 已删除邮件, 已发邮件, 已发送, 垃圾郵件, 垃圾桶, 寄件備份, 草稿,
    스팸, 스팸함, 휴지통, 보낸편지함, 임시보관함"""
_LEFT_OUT_NAMES = frozenset(name.strip() for name in _LEFT_OUT.split(","))
_LIST_FIELDS = ("list-id", "list-unsubscribe", "list-post", "mailing-list")
_MOZILLA_DELETED = re.compile(r"[0-9a-f]{3}[89a-f]", re.IGNORECASE)  # the flag 0x0008


def reason_to_skip(raw: bytes, folders: Iterable[str] = ()) -> Skip | None:
    header = headers.split(raw)
    labels = next(csv.reader([headers.text(header.get("x-gmail-labels")) or ""], skipinitialspace=True), [])
    names = {unicodedata.normalize("NFC", name).strip().lower() for name in (*folders, *labels)}
    # Thunderbird keeps a deleted message in its file until the folder is compacted.
    if names & _LEFT_OUT_NAMES or _MOZILLA_DELETED.fullmatch(header.get("x-mozilla-status")):
        return Skip.FOLDER
    if any(header.all(name) for name in _LIST_FIELDS):
        return None
    # A colleague's out-of-office reply is marked as bulk too.
    if header.get("auto-submitted").lower().startswith("auto-replied"):
        return Skip.PRIVATE
    if header.get("precedence").lower() in ("bulk", "list"):
        return None
    return None if offers_to_unsubscribe(raw, header) else Skip.PRIVATE
