import pytest

from inbound.extract.account import is_account_mail
from inbound.mail.body.read import read_document
from inbound.mail.model import Address, Mail

SECRET = "q7Rk2Vx9LmT4bZc8Hn3WdY6sJp1Fg5Ae"
TRACKED = f"https://u1.ct.example.net/ls/click?upn={SECRET}"
RESET, SIGN_IN, UPGRADE = (
    f"https://example.org/{path}?token={SECRET}" for path in ("reset", "login", "plans")
)
LIST = {"list_id": "news.example.org", "list_unsubscribe": ("https://example.org/u/1",)}
PROSE = "<p>" + "The committee met again, and again nobody had read the report. " * 6 + "</p>"
FOOTER = "".join(
    f'<a href="{TRACKED}{n}">{name}</a> | '
    for n, name in enumerate(["Help", "Terms", "Privacy", "App", "Blog"])
)
SMALL_PRINT = f'<p style="font-size:11px">{"Acme accepts no liability for what follows from this. " * 60}</p>'
MENU = "".join(
    f'<p><a href="{TRACKED}m{n}">{name}</a></p>'
    for n, name in enumerate(["View this email in your browser", "Shop", *"ABCDEFGHIJKLMNOP"])
)


def link(label, href=TRACKED):
    return f'<p><a href="{href}">{label}</a></p>'


def button(label):
    return f'<a style="background:#06c;color:#fff" href="{TRACKED}">{label}</a>'


def stories(*titles, tag="h2"):
    return "".join(
        f'<{tag}><a href="{TRACKED}s{n}">{title}</a></{tag}><p>Here is what we learned about it.</p>'
        for n, title in enumerate(titles)
    )


def judged(subject, body, headers):
    body = {"html": body} if "<" in body else {"text": body}
    mail = Mail(subject=subject, sender=Address("Acme", "hello@example.org"), **body, **headers)
    return is_account_mail(mail, read_document(mail, "html5lib"))


ACCOUNT = [
    ("Reset your password", "<p>Someone asked for this.</p>" + link("Go on")),
    ("Reset your Acme password", "<p>The link expires in an hour.</p>" + link("Set a new password") + FOOTER),
    ("Acme", "<p>Here you are.</p>" + link("Open Acme", f"https://app.example.com/auth?token={SECRET}")),
    ("Sign in to Acme", f"Follow this within 15 minutes:\n\nhttps://example.org/l/{SECRET}\n"),
    ("Your link", "<p>Welcome back.</p>" + link("Continue", f"https://example.org/#access_token={SECRET}")),
    ("482913 is your Acme code", "<p>Type it where you were asked for it.</p>" + FOOTER),
    ("Acme confirmation code: K7P-2QX", "<p>Enter it in your open window.</p><h1>K7P-2QX</h1>"),
    ("Your verification code", "<p>Your code is 482913. It expires in ten minutes.</p>"),
    ("Nambari yako ni 482913", "<p>Weka nambari hii.</p><p>482913</p>"),
    ("Ihr Anmeldecode lautet 482 913", "Geben Sie ihn nicht weiter."),
    ("【Acme】验证码482913", "<p>请勿告诉他人。</p>"),
    (
        "Réinitialisez votre mot de passe",
        "<p>Ce lien est valable une heure.</p>" + link("Changer mon mot de passe"),
    ),
    ("Восстановление пароля", "<p>Ссылка действительна час.</p>" + link("Сменить пароль") + FOOTER),
    (
        "パスワード再設定のご案内",
        f"下記のURLは24時間有効です。\n\nhttps://example.org/password/edit?t={SECRET}\n",
    ),
    ("Endurstilla lykilorð", "<p>Smelltu hér.</p>" + link("Áfram", f"https://example.org/reset/{SECRET}")),
    ("重置您的密码", "<p>请点击下面的按钮。</p>" + link("点击这里") + FOOTER),
    ("Ваш код: 7741", "<p>Никому не сообщайте.</p>"),
    ("Hasło do konta", "<p>Otrzymaliśmy prośbę o zmianę.</p>" + link("Ustaw nowe hasło") + FOOTER),
    ("Forgot something?", "<p>It happens.</p>" + link("Pick a new password") + FOOTER),
    ("Verify your identity", "<p>Enter this to finish.</p><h1>2 0 4 8 1 7</h1>" + FOOTER),
    (
        "Acme",
        f'<h1><a href="https://example.org/reset?token={SECRET}">Click here to choose a new one</a></h1>'
        + "<p>It expires soon. Your password is unchanged.</p>",
    ),
    ("204817 — ඔබේ කේතය", "<p>කිසිවෙකුට නොකියන්න.</p>"),
    ("Use 2048 to go on", "<p>Type 7741 in the app before it expires.</p>"),
    (
        "Your temporary password",
        "<p>Here it is: <b>hT7!kq2Lp</b></p>" + link("Open", "https://example.org/app"),
    ),
    ("Tetapan baharu", "<p>Klik di bawah.</p>" + link("Teruskan", f"https://example.org/t/{SECRET}")),
    (
        "One more step",
        link("Start", f"https://example.org/password/edit?reset_password_token={SECRET}")
        + stories("Ten lamps for dark winters", "The chairs that we love most", "How to hang a picture"),
    ),
    (
        "Glömt lösenord?",
        "<p>Länken gäller i ett dygn.</p>"
        + link("Välj nytt")
        + stories("Nya möbler för små rum", "Så tar du hand om mattan", "Tio lampor för mörka vintrar"),
    ),
    ("Finish paying", "<p>Your one-time password is 204817. Never share it.</p>" + PROSE),
    ("Confirm your email address", "<p>One more step.</p>" + link("Confirm")),
    (
        "Reset your password",
        "<p>It expires in an hour. If you did not request it, ignore this.</p>"
        + link("Reset password", f"https://example.org/reset?token={SECRET}")
        + stories("Ten lamps for dark winters", "The chairs that we love most"),
    ),
    ("Your way back", "<p>Locked out? The button stops working in an hour.</p>" + link("Off we go")),
    ("Action required", "<p>Use the button to finish signing in.</p>" + link("Continue") + SMALL_PRINT),
    ("Reset your password", "<p>Somebody wanted this.</p>" + link("Pick another one now") + SMALL_PRINT),
    ("Your backup codes", "<p>4821 9930</p><p>7712 0458</p><p>3390 6621</p>" + FOOTER),
    ("Keep these", "<p>Each code works once.</p><p>1. a81f3-9c2d7<br>2. 77b0e-41aa9<br>3. c3d92-08fe1</p>"),
    ("Welcome", "<p>Your password is Tg5-hh2-Pq9.</p>" + link("Open", "https://example.org/app")),
    *(
        (subject, PROSE * times + request)
        for times in (3, 8)
        for subject, request in [
            ("Reset your password", link("Reset password", RESET)),
            ("Sign in to Acme", "<p>The link expires soon.</p>" + link("Sign in", SIGN_IN)),
            ("Your verification code", "<p>Your code is</p><h1>482913</h1><p>It expires in ten minutes.</p>"),
        ]
    ),
    ("One more step", f'<p>{"We have a request for you. " * 40}<a href="{RESET}">Go on</a></p>'),
    *(
        (subject, MENU + request + rest)
        for subject, request in [
            ("Here you go", "<p>Use this link to sign in. It expires soon.</p>" + link("Continue")),
            ("Hello again", "<p>Good to see you.</p>" + link("Open Acme", SIGN_IN)),
            (
                "Ihre Anfrage",
                "<p>Mit dem Link können Sie sich anmelden. Er gilt eine Stunde.</p>" + link("Los"),
            ),
            ("Ya casi estás", "<p>Introduce este código:</p><h1>583 104</h1><p>Caduca en 10 minutos.</p>"),
            ("Sign in to Acme", "<p>Hello.</p>" + link("Continue")),
        ]
        for rest in (FOOTER, FOOTER + link("Unsubscribe"))
    ),
    (
        "Nearly there",
        MENU
        + "<p>The button signs you in to your account. It expires in an hour.</p>"
        + link("Go on")
        + stories("Ten lamps for dark winters", "The chairs that we love most"),
    ),
    (
        "Still looking?",
        "<p>Here is the one-time link that you requested.</p>"
        + link("Pick up where you left off")
        + stories("Ten lamps for dark winters", "The chairs that we love most"),
    ),
    ("Sign in to Acme", link("Sign in") + "<p>Acme, 1 Long Road, Springfield</p>" + link("Unsubscribe")),
    ("Reset your password", f'<p>Follow <a href="{TRACKED}">this</a> to go on.</p>' + PROSE),
    ("Reset your password", "We take the security of your account seriously, as you know.\n" * 15 + RESET),
]

NEWSLETTERS = [
    (
        "Reset your password habits",
        stories("Why password resets fail", "Magic links are not magic", "Sign in with a passkey today"),
    ),
    (
        "Your password is not the problem",
        PROSE * 5 + "<p>Tokens expire; people ignore that.</p>" + link("Read more"),
    ),
    ("Passwords", stories("How to reset your password safely")),
    ("Login Weekly 1042", stories("Sessions that never expire", "A tour of one-time codes", tag="p")),
    ("Code Notes #48291", PROSE + link("Read on")),
    (
        "100000 lines of code later",
        PROSE + stories("What a rewrite really costs", "Deleting code for fun and profit"),
    ),
    ("The password is dead", PROSE + link("Read the post", "https://example.org/p/the-password-is-dead")),
    ("Sign-in links are eating the web", PROSE + link("Continue reading")),
    ("Daily puzzle 10482", "<p>10482</p>" + link("Play")),
    (
        "Passwords, again",
        "Resets\nhttps://a.example/why-password-resets-fail\n\nExpiry\nhttps://b.example/stop-expiring-your-passwords",
    ),
    ("Password day", link("Ten myths about passwords") + "<p>Number four: they should expire.</p>" + FOOTER),
    ("Links 204817", "Passkeys\nhttps://a.example/1"),
    ("Passwords", "In this issue: passkeys\nhttps://a.example/1"),
    ("Passwords", link("View online") + "<p>Why they should never expire.</p>" + PROSE * 5),
    ("Spring sale", "<p>Use the code SPRING25 before it expires.</p>" + link("Shop now")),
    ("New post", PROSE + link("Keep reading") + link("Sign in", TRACKED + "2")),
    (
        "This week",
        stories("Bees in a cold winter", "Rivers under the old town")
        + link("Log in", f"https://example.org/login?token={SECRET}"),
    ),
    (
        "Warum Ihr Passwort nicht sicher ist",
        stories("Wie Angreifer Passwörter raten", "Zwei Faktoren sind besser als einer"),
    ),
    ("January", "<p>Forty pages on rivers and the people who work them.</p>" + button("Dive in")),
    ("Neuer Beitrag", "<p>Eine Nacht im Schlafwagen nach Triest.</p>" + button("Jetzt ansehen")),
    ("The code of the moon landing", "<p>An alarm numbered 1202 nearly ended it.</p>" + button("Go on")),
    ("Code Weekly", link("Sign in", SIGN_IN) + stories("Bees in a cold winter", "Rivers under the old town")),
    *(
        (subject, link(label, SIGN_IN) + text + footer)
        for subject, label, text in [
            ("Friday", "Sign in", stories("Bees in a cold winter", "Rivers under the old town", tag="p")),
            ("Issue 88", "Log in to your account", stories("Bees in a cold winter")),
            ("Der Freitag", "Anmelden", stories("Rat schließt die alte Brücke", tag="p")),
        ]
        for footer in ("", link("Unsubscribe"))
    ),
    ("The committee", link("Sign in", SIGN_IN) + PROSE + link("Unsubscribe")),
    ("Minutes", f'<p>A member? <a href="{SIGN_IN}">Log in</a></p>' + PROSE + link("Unsubscribe")),
    ("January", MENU + "<p>Your points expire in March.</p>" + link("Sign in") + link("Unsubscribe")),
    ("Ends Sunday", MENU + "<p>This code expires soon.</p><h1>HG7K-29QX</h1>" + link("Unsubscribe")),
    (
        "Passwords this week",
        "<p>Codes that never expire are in the news.</p>"
        + stories(
            "Thieves abuse password reset mails", "Magic links considered harmful", "Bees in a cold winter"
        ),
    ),
    ("Champions", "<p>They won in 2014 2016 2018 2019 2021 2022.</p>" + PROSE),
    *(
        (subject, opening + PROSE * times + link("Unsubscribe"))
        for times in (12, 40)
        for subject, opening in [
            (
                "The death of the login",
                "<p>Sessions expire. We verify too much.</p>" + link("Upgrade", UPGRADE),
            ),
            (
                "Code and me",
                "<p>I wrote 120000 lines of code. People ignore tests, and my trial expires.</p>",
            ),
            ("Monday briefing", link("Sign in", SIGN_IN)),
            ("Issue 41", "<p>Use discount code: 202741</p><p>Offer expires Friday.</p>"),
        ]
    ),
]


@pytest.mark.parametrize("headers", [{}, LIST], ids=["direct", "list"])
@pytest.mark.parametrize(("subject", "body"), ACCOUNT, ids=range(len(ACCOUNT)))
def test_account_mail(subject, body, headers):
    assert judged(subject, body, headers)


@pytest.mark.parametrize("headers", [{}, LIST], ids=["direct", "list"])
@pytest.mark.parametrize(("subject", "body"), NEWSLETTERS, ids=range(len(NEWSLETTERS)))
def test_a_newsletter_stays_one_whatever_it_is_about(subject, body, headers):
    assert not judged(subject, body, headers)


def test_a_lone_button_in_a_language_that_is_in_no_table():
    assert judged("Badilisha siri", "<p>Bofya hapa chini.</p>" + button("Endelea"), {})


def test_a_notice_about_the_account_needs_no_secret():
    assert judged("Your password was changed", "If this was not you, call us.", {})


@pytest.mark.parametrize(
    "masthead",
    [
        '<h1><a href="https://example.org/">The New Harbour Review</a></h1>',
        link("Free shipping on all orders") + link("Download our new mobile app", f"{TRACKED}2"),
        f'<p>Acme</p><p><a href="{TRACKED}1">How it works</a> | <a href="{TRACKED}2">Why Acme</a></p>',
    ],
)
@pytest.mark.parametrize(
    ("subject", "request_"),
    [
        ("Your verification code", "<h1>482913</h1><p>It expires in ten minutes. Never share it.</p>"),
        (
            "Reset your password",
            "<p>The link expires in an hour. If you did not request this, ignore this mail.</p>"
            + link("Reset password", RESET),
        ),
    ],
)
def test_a_masthead_that_looks_like_stories_hides_no_secret(masthead, subject, request_):
    assert judged(subject, masthead + request_, {})
