"""Stems, in lower case, by which account mail is known in the common languages."""

import re
from collections import defaultdict


def _any(stems: str) -> re.Pattern[str]:
    """A search is several times as quick with the stems grouped by a plain first letter."""
    groups = defaultdict(list)
    for stem in stems.split():
        stem = re.sub(r"^\\b(\w)", r"\1(?<!\\w.)", stem.replace("_", " "))
        first = stem[0] if stem[0].isalpha() else ""
        groups[first].append(stem.removeprefix(first))
    return re.compile("|".join(f"{first}(?:{'|'.join(rests)})" for first, rests in groups.items()))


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
    was(?:n.t|_not)_you negeer negeren ignorer bortse huomiotta zignor figyelmen dikkate_alma игнор ігнор αγνο
    忽略 心当たり 破棄 무시 bỏ_qua abaikan تجاهل להתעלם
""")

# A link that signs the reader in.
ACCESS = _any(r"""
    your_(?:account|password) reset_password sign[-_]?in\b log[-_]?in\b expires_in magic_link
    ihr_(?:konto|passwort) dein_(?:konto|passwort) votre_(?:compte|mot_de_passe)
    tu_(?:cuenta|contraseña) 本登録 仮登録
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
    r"[^a-z](?:(?:confirm(?:ation)?|verif(?:y|ication)|activat(?:e|ion)|validat(?:e|ion)|bestaetig(?:en|ung)"
    r"|(?:double-?)?opt[-_]?in)(?:[-_]?(?:e-?mail|subscri[a-z]+|signup|token|code))?(?![a-z])"
    r"|google\.com/mail/vf-"  # Gmail's forwarding
    r"|members/?\?token=)",  # Ghost
    re.IGNORECASE,
)

_PASSWORD = r"""
    password passphrase passcode passwort kennwort mot_de_passe contraseña senha palavra-passe wachtwoord
    lösenord passord adgangskode kodeord salasan hasł hesl jelsz parol şifre slaptažod lozink gesl[oa]\b
    парол κωδικ
    パスワード 密码 密碼 비밀번호 mật_khẩu kata_sandi kata_laluan รหัสผ่าน पासवर्ड كلمة_(?:ال)?(?:مرور|سر)
    סיסמ رمز_عبور nenosiri parool contrasenya contrasinal pasahitz cyfrinair fjalëkalim lykilorð
    zapork wagwoord құпия_?сөз գաղտնաբառ პაროლ পাসওয়ার্ড கடவுச்சொல் پاس_?ورڈ
"""
_SIGNING_IN = r"""
    sign(?:ing|ed)?[-\s]?in\b log(?:ging|ged)?[-\s]?[io]n magic_link two[-\s](?:factor|step) 2fa verify_your
    your_(?:\w+_)?account my_(?:\w+_)?account je_(?:\w+_)?account uw_(?:\w+_)?account
    ihr\w{0,2}_(?:\w+_)?konto d(?:ein|itt?|in)\w{0,2}_(?:\w+_)?konto
    votre_compte ton_compte tu_cuenta su_cuenta
    sua_conta tuo_account anmelde einlogg zugang connexion connecte iniciar?_ses inicio_de_ses acceso acesso
    acced[ie] accesso inlog innlog logga_in kirjau logowan zalog přihl prihl bejelentkez belépés autentific
    giriş вход войти вхід увійти σύνδεσ ログイン サインイン 登录 登入 로그인 đăng_nhập masuk เข้าสู่ระบบ लॉगिन
    تسجيل_الدخول התחבר
"""
CREDENTIALS = _any(_PASSWORD + _SIGNING_IN)

# What tells "Choose a new password" from a headline about passwords.
REQUEST = _any(r"""
    reset new\b change choose your\b my\b here\b neu änder zurück nouveau réinit chang nuev cambi
    restablec nov[aoé] redefin nuov reimpost nieuw wijzig nytt? återställ uusi now[ey] zmie yeni
    нов смен сброс đặt_lại 設定 重置 설정
""")

CODE = _any(r"""
    codes?\b one-time_pass
    c[oó]digo codice \bcod(?:ul)?\b k[oó]d koodi \botp\b \bpin\b \btan\b код κωδικ コード
    認証番号 验证码 驗證碼 校验码 动态码 코드 인증_?번호 mã_ รหัส कोड رمز קוד
""")

# "This link works once, for an hour." "Do not share it."
SHORT_LIVED = _any(r"""
    expir valid_(?:for|until|only) only_be_used works_(?:only_)?once used_(?:only_)?once
    stops?_working one[-\s]time single[-\s]use
    n(?:ever|.t)_(?:share|forward) gültig \bgilt\b läuft valable caduca válid scad[er] valido geldig
    verloopt giltig gyldig gäller voimassa vanhen ważn wygas platn platí érvényes valabil geçerli
    действ дійсн ισχύει 有効 有效 失效 过期 유효 만료 hiệu_lực hết_hạn berlaku หมดอายุ मान्य صالح תקף
""")

# How the label of a link to a story begins.
READING = _any(r"""
    (?:how|why|what)_ read\b keep_reading continue_reading listen watch play\b comment share like\b shop\b
    view_post weiterlesen (?:mehr|jetzt|artikel)_lesen lire leer
    seguir_leyendo leia legg lees läs czytaj читать 続きを 阅读 더_?보기
""")

# The part of a sender's address before the @.
ACCOUNT_SENDER = _any(r"account secur auth(?!or) log-?in sign-?in passwor verif identity konto compte \bid\b")

# A teaser tells of its story. Account mail tells of its own link, and of who asked for it.
ABOUT_LINK = _any(r"""
    link(?:en|et|ki)?\b button\b schaltfläche \blien\b bouton enlace botón botão pulsante knop länk knapp
    odkaz bağlantı ссылк кнопк посилан リンク ボタン 链接 按钮 링크 버튼 tautan رابط
""")
ABOUT_ACCESS = _any(r"""
    you_(?:have_)?asked requested your_request a_request invited_you invitation verify it.s_(?:you|me) locked
    credentials authenticat access_to regain new_device angefordert eingeladen demandé invité solicit
    richiest aangevraagd uitgenodigd 招待 手続き
""")
# The languages that the table above covers. In any other, its silence says nothing.
KNOWN_LANGUAGE = _any(r"""
    \b(?:the|and|is|of|you|your|our|we|this|for|with|der|das|und|eine|les|une|vous|pour)\b
    \b(?:el|los|una|que|uma|het|een)\b [ぁ-ん]
""")

RESETTING_URL = _any(r"[/_?-](?:reset|passwor|recover|forgot)")
SIGNING_IN_URL = re.compile(
    r"[^a-z](?:magic|log[-_]?in|sign[-_]?in|auth(?!or)|sso|otp|session|unlock|invit"
    r"|(?:oob)?code=|key=[\w-]{20}|(?:access_token|ticket|nonce)=)",
    re.IGNORECASE,
)
# Beside a word like `reset` a short code will do.
SECRET = re.compile(r"(?:token|code|key)=[^&]{6}|[/=](?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{10}", re.IGNORECASE)
