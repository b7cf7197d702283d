"""What mail says about itself, in the common European and Asian languages."""

from inbound.text.phrases import Phrases

# The link acts for the reader. These count in its text, and in the words around a link in a sentence.
ACTIONS = Phrases("""
    unsubscribe, un subscribe, opt out, stop receiving, turn them off, stop getting, stop these
    no longer wish, no longer want, remove me, remove yourself, leave this list, turn off emails, turn off all
    disable email, cancel subscription, cancel your subscription, cancel alert, delete alert, delete this
    your preferences, update your preferences, change your preferences, manage your preferences
    my preferences, email preferences, subscription preferences, manage preferences, update preferences
    email settings, notification settings, manage subscription, manage subscriptions, manage your subscription
    manage your email, manage your newsletters, manage your alerts, manage your account, update your profile
    update profile, update your email, change your email, confirm your, confirm my, confirm subscription
    confirm email, confirm now, verify your, verify my, verify email, activate your, activate my
    activate account, subscribe me, sign in, log in, reset your password, reset password, magic link
    report abuse, report spam, abmelden, abbestellen, austragen, abmeldung, abmeldelink, anmeldung bestätigen
    adresse bestätigen, jetzt bestätigen, einloggen, profil bearbeiten, daten ändern, einstellungen ändern
    nicht mehr erhalten, désabonner, désinscrire, désabonnement, désinscription, désabonnez, désinscrivez
    ne plus recevoir, vos préférences, mes préférences, confirmer mon, confirmer votre, confirmez votre
    se connecter, darse de baja, darte de baja, darme de baja, date de baja, cancelar suscripción
    cancelar la suscripción, anular suscripción, desuscribirse, dejar de recibir, tus preferencias
    confirmar suscripción, confirma tu, iniciar sesión, descadastrar, descadastre, cancelar inscrição
    cancelar assinatura, cancelar subscrição, remover da lista, suas preferências, confirmar inscrição
    disiscriviti, cancellati, annulla iscrizione, annulla l'iscrizione, cancella iscrizione, tue preferenze
    conferma iscrizione, conferma la tua, afmelden, uitschrijven, meld je af, schrijf je uit
    voorkeuren wijzigen, bevestig je, inloggen, avregistrera, avsluta prenumeration, avprenumerera, logga in
    afmeld, frameld, meld deg av, avmeld, logg inn, peru tilaus, peruuta tilaus, kirjaudu, wypisz się
    zrezygnuj, anuluj subskrypcję, zaloguj, potwierdź, odhlásit, odhlásiť, leiratkozás, leiratkozni
    dezabonare, dezabonează, abonelikten çık, aboneliği iptal, απεγγραφή, κατάργηση εγγραφής, отписаться
    отказаться от рассылки, подтвердить подписку, відписатися, إلغاء الاشتراك, הסרה מרשימת, सदस्यता समाप्त
    berhenti berlangganan, hủy đăng ký, ยกเลิกการรับ, ยกเลิกการสมัคร, 配信停止, 配信解除, 購読解除, 登録解除
    配信の停止, 解除はこちら, 配信設定, 登録情報, 登録を確認, ログイン, 退会, 退订, 取消订阅, 确认订阅
    订阅设置, 退訂, 取消訂閱, 確認訂閱, 수신거부, 수신 거부, 구독 취소, 구독취소, 구독 해지, 구독 확인
    정보 변경, 로그인
""")

WEB_VERSION = Phrases("""
    in browser, in your browser, in a browser, in your web browser, view online, read online, open online
    open in app, view it online, read it online, view on the web, read on the web, post on the web
    view on web, web version, online version, browser version, view this email, view email, view as a web
    view as web, email online, read on blog, trouble viewing, not displaying, im browser, webversion
    webansicht, richtig dargestellt, richtig angezeigt, korrekt dargestellt, korrekt angezeigt
    ne s'affiche pas, no puedes ver, não consegue visualizar, non visualizzi, niet goed weergegeven
    не отображается, online ansehen, online lesen, onlineversion, browseransicht, version en ligne
    lire en ligne, voir en ligne, version web, votre navigateur, le navigateur, el navegador, tu navegador
    su navegador, versión web, ver online, ver en línea, no navegador, seu navegador, versão web, nel browser
    tuo browser, versione web, versione online, webversie, bekijk online, online versie, je browser
    uw browser, i webbläsaren, webbversion, i nettleseren, i browseren, selaimessa, w przeglądarce
    v prohlížeči, böngészőben, tarayıcıda, в браузере, веб версия, у браузері, ブラウザで, web版, ウェブ版
    表示されない, 在浏览器, 网页版, 在线阅读, 在瀏覽器, 網頁版, 웹에서 보기, 웹으로 보기, 브라우저에서
    잘 안보이, issue online
""")

# The mail promotes or administers itself. These count as ACTIONS do, but never against a headline.
HOUSEKEEPING = Phrases("""
    subscribe, sign up, signup, subscriber, upgrade to, upgrade your subscription, become a member, free trial
    become a paid, paid subscription, gift subscription, give a gift, forwarded this, forwarded to you
    forward this, forward to, forward it, a friend, your friends, let us know, tell us, referral
    referrals, share this, click to share, follow us, follow me, find us, find me on, join us on
    connect with us, on twitter, on instagram, on linkedin, contact us, email us, write to us, get in touch
    advertise, sponsor this, sponsor us, sponsorship, become a sponsor, privacy policy, privacy notice
    privacy statement, cookie policy, terms of service, terms of use, terms and conditions, help center
    help centre, customer service, customer support, address book, safe sender, you received this
    you receive this, partner with, share on, forward you this
    you are receiving, you're receiving, this email was, this newsletter, our newsletter, our newsletters
    other newsletters, mailing list, rights reserved, powered by, sent by, sent via, sent with, sent from
    curated by, published by, get the app, download the app, our app, app store, google play, patreon
    start writing, leave a comment, your feedback, our survey, buy me a coffee, support us, support my work
    support our, donate, we're hiring, past issues, back issues, rss feed
    previous issues, the archives, your topics
    your recommendations, abonnieren, weiterleiten, weitergeleitet, weiterempfehlen, impressum, datenschutz
    datenschutzerklärung, folgen sie uns, folge uns, folgt uns, diesen newsletter, unseren newsletter
    diese e mail, jetzt spenden, unterstützen sie, rechte vorbehalten, nutzungsbedingungen, abonnez vous
    s'abonner, inscrivez vous, transféré, suivez nous, mentions légales, cette newsletter
    politique de confidentialité, conditions d'utilisation, nous contacter, droits réservés, cet e mail
    parrainage, suscríbete, suscribirse, síguenos, aviso legal, política de privacidad, este boletín
    esta newsletter, derechos reservados, inscreva se, assine, siga nos, política de privacidade
    direitos reservados, iscriviti, seguici, questa newsletter, informativa privacy, diritti riservati
    abonneer, volg ons, deze nieuwsbrief, privacybeleid, privacyverklaring, doorsturen, prenumerera, följ oss
    integritetspolicy, tilmeld, følg os, følg oss, personvern, tietosuoja, zapisz się, polityka prywatności
    adatvédelem, abone ol, gizlilik politikası, подписаться, подписывайтесь, политика конфиденциальности
    підписатися, プライバシー, 個人情報, 利用規約, お問い合わせ, お問合せ, 問い合わせ, バックナンバー, 発行元
    このメール, 本メール, 無断転載, 会社概要, 購読する, 隐私政策, 联系我们, 关注我们, 版权所有, 服务条款, 往期
    隱私權, 聯絡我們, 版權所有, 구독하기, 구독 신청, 개인정보, 이용약관, 문의하기, 지난 뉴스레터, 지난 레터
    피드백, 공유하기, 추천하기, 후원하기, 광고 문의, ihre spende, deine spende, faire un don, je soutiens
    je donne, soutenez, nous soutenir, haz una donación, hazte socio, apóyanos, apoie, sostienici, dona ora
    abbonati, doneer, steun ons, nos newsletters, unsere newsletter, nuestras newsletters, mitglied werden
    fördermitglied, word lid, wesprzyj, поддержать, send us, sent to, was intended for, edited by, parrainez
""")

ABOUT_THE_MAIL = ACTIONS | WEB_VERSION | HOUSEKEEPING

# A question whose answers are links.
POLLS = Phrases("""
    you think, you like, you enjoy, how was, how did we, how are we doing, you rate, rate this, helpful
    you prefer, you agree, would you, useful, gefallen, gefällt, fandest du, fanden sie, avez vous pensé
    avez aimé, avez vous aimé, te ha parecido, te gustó, achou, gostou, piaciuta, vond je, понравил
    いかがでしたか, 满意, 어땠, 어떠셨
""")

# These open a short label.
PROMPTS = Phrases("""
    share, tweet, forward, follow, like us, join, upgrade, donate, refer, invite, manage, confirm, verify
    activate, login, reply, pledge, claim, see all, view all, browse all, see more stories, more from
    more stories, list my, create alert, create another, edit this, flag as, get more, teilen, folgen
    spenden, bestätigen, partager, partagez, confirmer, compartir, comparte, confirmar, compartilhar
    compartilhe, condividi, conferma, delen, deel, bevestig, dela, udostępnij, sdílet, paylaş, поделиться
    シェア, フォロー, ツイート, 分享, 转发, 订阅, 訂閱, 공유
""")

# These are the whole label.
LABELS = Phrases("""
    home, homepage, website, web, blog, about, about us, contact, help, faq, faqs, support, shop, store
    careers, jobs, privacy, terms, legal, imprint, archive, archives, preferences, settings, profile
    account, my account, your account, feedback, like, comment, comments, discuss, discussion, restack, save
    bookmark, rss, email, e mail, app, ios, android, podcast, podcasts, newsletter, newsletters, view
    permalink, yes, no, top, online, back to top, more like this, less like this, upvote, member only
    member only story, ad choices, adchoices, facebook, twitter, x, instagram, linkedin, youtube, tiktok
    threads, bluesky, mastodon, pinterest, whatsapp, telegram, discord, reddit, github, spotify
    apple podcasts, snapchat, xing, line, wechat, weibo, slack, kontakt, über uns, startseite, hilfe, agb
    archiv, einstellungen, profil, anmelden, kommentare, accueil, à propos, aide, préférences, cgu, inicio
    contacto, ayuda, preferencias, privacidad, contato, ajuda, contatti, chi siamo, preferenze, accedi
    over ons, voorkeuren, om oss, o nas, главная, контакты, настройки, войти, ホーム, ヘルプ, トップページ
    首页, 关于我们, 帮助, 登录, 首頁, 登入, 홈, 홈페이지, 고객센터, 인스타그램, 페이스북, replies, likes
    responses, upvotes, votes, points, commentaires, comentarios, comentários, commenti, reacties, комментарии
""")
