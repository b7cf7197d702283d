"""What mail programs write into a forward, in the common languages."""

import re

PREFIX = re.compile(
    r"\[?(?:fwd?|wg|tr|rv|enc|i|doorst|vs|vb|vl|pd|ilt|İLT|fs|továbbítás|redir|trs|ct|πρθ|пересл|הועבר|转发|轉寄"
    r"|轉發|転送|전달|ส่งต่อ|إعادة توجيه)\.? ?[:：]\s*",
    re.IGNORECASE,
)

_MARKERS = """
    forwarded message, weitergeleitete, message transféré, message réexpédié, message transmis
    mensaje reenviado, messaggio inoltrato, mensagem encaminhada, mensagem reencaminhada, doorgestuurd bericht
    vidarebefordrat, videresendt, välitetty viesti, przekazanej wiadomości, wiadomość przekazana
    přeposlan, preposlan, továbbított, mesaj redirecționat, proslijeđen, iletilen, προωθημένο
    пересылаемое сообщение, переадресованного сообщения, переслане повідомлення, 转发的邮件, 轉寄郵件
    転送されたメッセージ, 전달된 메시지
"""
MARKERS = tuple(marker.strip() for marker in re.split("[,\n]", _MARKERS.strip()))

# A label that is not here is known by its value.
_LABELS = {
    "from": """
        from, von, de, de la, da, van, från, fra, od, lähettäjä, kimden, gönderen, feladó, šalje, saatja,
        expeditor, expéditeur, mittente, nadawca, от, отправитель, від, від кого, από, 发件人, 寄件者,
        寄件人, 差出人, 送信元, 보낸사람, 보낸 사람
    """,
    "subject": """
        subject, betreff, objet, sujet, asunto, oggetto, assunto, onderwerp, ämne, emne, temat, předmět,
        predmet, aihe, konu, tárgy, subiect, subiectul, naslov, teema, тема, θέμα, 主题, 主旨, 件名, 제목
    """,
    "date": """
        date, sent, datum, dátum, gesendet, envoyé, fecha, enviado, enviado el, data, dată, inviato,
        enviada em, enviada, verzonden, skickat, dato, sendt, wysłano, odesláno, odoslané, päivämäärä,
        päiväys, lähetetty, tarih, gönderildi, gönderilen, elküldve, trimis, poslano, дата, отправлено,
        надіслано, відправлено, 日期, 发送时间, 寄件日期, 日付, 送信日時, 날짜, 보낸 날짜
    """,
    "other": """
        to, cc, reply-to, organization, importance, an, kopie, antwort an, à, pour, répondre à,
        para, responder a, a, rispondi a, aan, antwoord aan, till, svara till, til, svar til,
        do, komu, pre, vastaanottaja, kime, alıcı, címzett, către, prima,
        кому, копия, 收件人, 收件者, 抄送, 回复, 宛先, 返信先, 받는사람, 받는 사람
    """,
}
LABELS = {label.strip(): field for field, labels in _LABELS.items() for label in labels.split(",")}
