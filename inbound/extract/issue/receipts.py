"""Tells a receipt, an invoice or a shipping notice from an issue."""

import re

from inbound.mail.body.document import Document
from inbound.mail.model import Mail
from inbound.text.phrases import Phrases, Words

_LONGEST_LABEL = 100  # characters

_RECEIPT = Phrases("""
    receipt, invoice, your order, order confirmation, order number, order total, your payment
    payment received, payment method
    amount paid, amount due, amount charged, total paid, subtotal, your purchase, has shipped
    tracking number, booking confirmation, booking reference, rechnung, quittung, ihre bestellung
    deine bestellung, bestellnummer, zahlungsbestätigung, facture, votre reçu, votre commande, factura, recibo
    tu pedido, su pedido, seu pedido, fatura, fattura, ricevuta, tuo ordine, factuur, je bestelling, kvitto
    faktura, ваш заказ, квитанция, 領収書, 請求書, ご注文, 订单, 发票, 收据, 영수증
""")
_AMOUNT = re.compile(r"[$€£¥₹₽₩] ?\d|\d ?[€₽円元원]|\d[.,]\d\d\b|#? ?\d{4}")


def is_receipt(mail: Mail, document: Document, is_long: bool) -> bool:
    """An essay may have such words in its title or in a line, but seldom in both."""
    in_subject = _RECEIPT.occurs_in(Words(mail.subject or ""))
    if is_long and not in_subject:
        return False
    lines = (line for line in document.lines if not line.runs[0].look.heading)
    labels = [line.text for line in lines if len(line.text) < _LONGEST_LABEL and line.text != mail.subject]
    labelled = any(_RECEIPT.occurs_in(Words(label)) for label in labels)
    has_amount = any(_AMOUNT.search(line.text) for line in document.lines)
    return has_amount and (labelled or (in_subject and not is_long))
