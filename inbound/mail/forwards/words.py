"""What mail programs write into a forward, in the common languages."""

import re

PREFIX = re.compile(
    r"\[?(?:fwd?|wg|tr|rv|enc|i|doorst|vs|vb|vl|pd|ilt|İLT|пересл|转发|轉寄|轉發|転送|전달)\.? ?[:：]\s*",
    re.IGNORECASE,
)

MARKERS = (
    "forwarded message",
    "weitergeleitete",
    "message transféré",
    "message réexpédié",
    "mensaje reenviado",
    "messaggio inoltrato",
    "mensagem encaminhada",
    "doorgestuurd bericht",
    "vidarebefordrat",
    "videresendt",
    "пересылаемое сообщение",
    "转发的邮件",
    "転送されたメッセージ",
    "전달된 메시지",
)

_LABELS = {
    "from": """
        from, von, de, da, van, från, fra, od, lähettäjä, kimden, gönderen, от, від, 发件人, 寄件者,
        寄件人, 差出人, 送信元, 보낸사람, 보낸 사람
    """,
    "subject": """
        subject, betreff, objet, sujet, asunto, oggetto, assunto, onderwerp, ämne, emne, temat,
        předmět, aihe, konu, тема, 主题, 主旨, 件名, 제목
    """,
    "date": """
        date, sent, datum, gesendet, envoyé, fecha, enviado, enviado el, data, inviato,
        enviada em, enviada, verzonden, skickat, dato, sendt, wysłano, odesláno, päivämäärä,
        lähetetty, tarih, gönderildi, дата,
        отправлено, 日期, 发送时间, 寄件日期, 日付, 送信日時, 날짜, 보낸 날짜
    """,
    "other": """
        to, cc, reply-to, organization, importance, an, kopie, antwort an, à, pour, répondre à,
        para, responder a, a, rispondi a, aan, antwoord aan, till, svara till, til, svar til,
        do, komu, vastaanottaja, kime,
        кому, копия, 收件人, 收件者, 抄送, 回复, 宛先, 返信先, 받는사람, 받는 사람
    """,
}
LABELS = {label.strip(): field for field, labels in _LABELS.items() for label in labels.split(",")}
