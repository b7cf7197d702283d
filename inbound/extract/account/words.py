"""Stems, in lower case, by which confirmations are known in the common languages."""

import re


def _any(stems: str) -> re.Pattern[str]:
    return re.compile("|".join(stem.replace("_", " ") for stem in stems.split()))


CONFIRM = _any(r"""
    confirm(?!ed|s\b) verif(?!ied) vérif activ(?:ate|ez|er|ar|eer) valid(?:ate|ez|er|ar) opt-?in
    subscribe_me bestätig aktivier conferm attiva bevestig bekräft bekræft bekreft vahvist
    potwierd potvr megerős erősítse onayla doğrula подтвер підтверд επιβεβαι 确认 確認 验证 驗證 認証
    본인_확인 확인 인증 xác_nhận konfirmasi ยืนยัน पुष्टि تأكيد אישור
""")

SUBSCRIPTION = _any(r"""
    subscri sign[-_]?up regist newsletter e-?mail mailing address forwarding abonn anmeld
    adresse weiterleitung inscri suscrip correo iscrizion indirizzo assinatura aanmeld
    inschrijv prenumer tilmeld påmeld nyhetsbrev nyhedsbrev tilau uutiskirje subskryp zapis
    odběr feliratkoz abonel e-posta подписк підписк адрес εγγραφ 订阅 訂閱 邮箱 購読 登録 メール 구독 이메일
    đăng_ký langganan สมัคร सदस्यता اشتراك הרשמה
""")

# "If you did not ask for this, ignore this mail."
IGNORE = _any(r"""
    ignor(?:e|ez|ier|ar|a\b) disregard by_mistake did(?:n.t|_not)_(?:request|sign|subscribe)
    negeer negeren игнор 忽略 心当たり 무시
""")

# A link that signs the reader in.
ACCESS = _any(r"""
    your_(?:account|password) reset_password sign[-_]?in\b log[-_]?in\b expires_in magic_link
    (?:ihr|dein)_(?:konto|passwort) votre_(?:compte|mot_de_passe) tu_(?:cuenta|contraseña) 本登録 仮登録
""")

RECEIPT = _any(r"""
    receipt invoice \border\b booking shipment rechnung quittung bestellung buchung facture reçu commande
    recibo factura pedido ricevuta fattura ordine factuur bestelling kvitto faktura заказ 注文 領収 订单 주문
""")

LEAVING = _any(r"""
    unsub opt-?out abmeld abbestell austragen désabonn désinscri darse_de_baja disiscri
    descadastr afmeld uitschrijv avregistr wypisz отписа 退订 取消订阅 配信停止 수신거부 /mail/uf-
""")

CONFIRMING_URL = re.compile(
    r"(?<![a-z])(?:confirm(?:ation)?|verif(?:y|ication)|activat(?:e|ion)|validat(?:e|ion)|(?:double-?)?opt[-_]?in"
    r"|bestaetig(?:en|ung))(?:[-_]?(?:e-?mail|subscri[a-z]+|signup|token|code))?(?![a-z])"
    r"|google\.com/mail/vf-"  # Gmail's forwarding
    r"|/members/?\?token=",  # Ghost
    re.IGNORECASE,
)
