"""The words that frame a story, in the common European and Asian languages."""

from inbound.text.phrases import Phrases

# These open a short label that leads to a story without naming it.
READ_ON = Phrases("""
    read more, read on, read the, read this, read it, read now, read in, read full, read article, read story
    read post, read here, read our, read my, continue reading, keep reading, learn more, find out more
    see more, view more, view the, view post, view article, view story, view details, more info
    more information, more here, more details, full story, full article, full post, go deeper, check it out
    click here, watch now, watch the, watch here, watch video, listen now, listen to, listen here
    download now, download the, go to, weiterlesen, weiter lesen, mehr erfahren, mehr lesen, mehr dazu
    mehr infos, mehr informationen, zum, zur, weitere informationen, weitere infos, jetzt lesen
    jetzt ansehen, jetzt anhören, hier lesen, hier klicken, hier geht, hier geht's, hier entlang
    artikel lesen, beitrag lesen, lesen sie, erfahren sie mehr, lire la suite, lire l'article, lire plus
    lire le, lire notre, je lis, je découvre, en savoir plus, en lire plus, voir plus, cliquez ici, leer más
    lee más, seguir leyendo, sigue leyendo, leer el, leer artículo, ver más, saber más, más información
    leia mais, ler mais, saiba mais, continue lendo, veja mais, clique aqui, leggi tutto, leggi di più
    leggi l, leggi il, continua a leggere, scopri di più, clicca qui, lees meer, lees verder, lees het
    meer lezen, meer informatie, klik hier, läs mer, läs hela, læs mere, les mer, lue lisää, czytaj więcej
    czytaj dalej, dowiedz się, číst dál, číst více, tovább, citește, devamını oku, διαβάστε, читать далее
    читать дальше, читать полностью, узнать больше, читати далі, اقرأ المزيد, קרא עוד, और पढ़ें
    baca selengkapnya, xem thêm, đọc thêm, อ่านต่อ, อ่านเพิ่มเติม, 続きを読む, 続きは, 詳しくは, 詳しく見る
    詳細は, 詳細を見る, もっと見る, もっと読む, 記事を読む, こちら, こちらから, 阅读全文, 阅读更多, 阅读原文
    查看详情, 查看全文, 了解更多, 点击查看, 閱讀全文, 閱讀更多, 繼續閱讀, 더 보기, 더보기, 자세히 보기
    자세히보기, 보러가기, 보러 가기, 읽으러 가기, 읽기, もっとみる, 바로가기, 더 알아보기, 원문 보기
""")

# The same, as the whole label.
POINTERS = Phrases("""
    here, this, link, more, read, source, article, story, post, details, watch, listen, download, continue
    open, url, hier, mehr, weiter, lesen, quelle, ici, lire, lien, suite, découvrir, aquí, leer, más, enlace
    fuente, aqui, qui, leggi, continua, meer, här, her, więcej, tutaj, zde, více, здесь, тут, далее, читать
    подробнее, 詳細, 详情, 原文, 链接, 全文, 링크, 여기, 원문
""")

# These open a short line that marks what it stands by as paid.
PAID_BY = Phrases("""
    sponsored, presented by, together with, brought to you by, in partnership with, supported by
    a message from, message from our, a word from our, from our sponsor, from our sponsors, from our partner
    from our partners, our sponsor, our sponsors, today's sponsor, this week's sponsor
    thanks to our sponsor, paid post, paid content, partner content, promoted, advertisement, classifieds
    präsentiert von, gesponsert, en partenariat avec, sponsorisé, présenté par, contenu sponsorisé
    patrocinado, presentado por, apresentado por, sponsorizzato, in collaborazione con, gesponsord
    aangeboden door, sponsrat, sponsorowany, на правах рекламы, スポンサー, 赞助, 贊助, 스폰서, 협찬
    powered by
""")

# The same, as a whole line or a tag on one.
PAID = Phrases("""
    sponsor, sponsors, sponsored, sponsored link, sponsored post, ad, ads, advert, advertisement, promoted
    partner, anzeige, werbung, publicité, sponsorisé, partenaire, publicidad, publicidade, patrocinado
    pubblicità, advertentie, annons, annonse, mainos, reklama, reklam, реклама, pr, 広告, 提供, 广告, 推广
    廣告, 광고, advertorial, paid advertisement, verlagsangebot, contenu partenaire, materiał promocyjny
    materiał partnera, publieditorial, publi, inzerce, hirdetés
""")

# These name a section whose items are notices, and not reading. "Events" alone does too.
NOTICES = Phrases("""
    jobs, job board, job listings, job openings, job opportunities, open roles, open positions, vacancies
    hiring, meetups, stellenangebote, stellenanzeigen, stellen, termine, veranstaltungen, emploi, emplois
    agenda, événements, empleo, empleos, eventos, vagas, eventi, vacatures, вакансии, 求人, 採用情報, 招聘
    채용, conferences, webinars, call for papers, calls for papers, ausschreibungen
    offres d'emploi, ofertas de trabajo, convocatorias, appuntamenti, evenementen, wydarzenia, мероприятия
    イベント, セミナー, 活动, 活動, 행사, 이벤트
""")

# These open the button of an offer or an event, which is not reading.
OFFERS = Phrases("""
    register, rsvp, enroll, enrol, apply, book, buy, order, pre order, preorder, shop, reserve, save your
    get tickets, get your, get started, grab your, start your, try, play, redeem, request a, jetzt anmelden
    zur anmeldung, hier anmelden, jetzt kaufen, jetzt bestellen, jetzt buchen, jetzt bewerben, jetzt sichern
    jetzt testen, zum angebot, zum shop, tickets, je m'inscris, s'inscrire, réserver, je réserve, acheter
    commander, j'en profite, postuler, inscríbete, regístrate, comprar, compra, reserva, garanta, acquista
    prenota, registrati, meld je aan, aanmelden, bestel, koop, köp, boka, kup, купить, зарегистрироваться
    записаться, 申し込む, 申込, 申し込み, 購入する, 応募する, 报名, 購買, 购买, 報名, 신청하기, 구매하기
    지원하기
""")
