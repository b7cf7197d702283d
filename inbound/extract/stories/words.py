"""The words that mark adverts, jobs and offers, in the common European and Asian languages."""

from inbound.text.phrases import Phrases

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

# These name a section of notices, references or the publisher's own wares, and not of reading.
NOTICES = Phrases("""
    references, referenced, mentions, mentioned, show notes, where to find, footnotes, jobs, job board
    job listings, job openings, job opportunities, open roles, open positions, vacancies, hiring, meetups
    stellenangebote, stellenanzeigen, stellen, termine, veranstaltungen, emploi, emplois, agenda, événements
    empleo, empleos, eventos, vagas, eventi, vacatures, вакансии, 求人, 採用情報, 招聘, 채용, conferences
    webinars, call for papers, calls for papers, ausschreibungen, offres d'emploi, ofertas de trabajo
    convocatorias, appuntamenti, evenementen, wydarzenia, мероприятия, イベント, セミナー, 活动, 活動, 행사
    이벤트, events, newsletters, our courses, my courses, our products
    my books, work with me, work with us, support us, shameless plug, merch, housekeeping, in eigener sache
""")

# These open the button of an offer or an event, which is not reading.
OFFERS = Phrases("""
    register, rsvp, enroll, enrol, apply, book, buy, order, pre order, preorder, shop, reserve, save your
    get tickets, get your, get started, grab your, start your, try, redeem, request a, jetzt anmelden
    zur anmeldung, hier anmelden, jetzt kaufen, jetzt bestellen, jetzt buchen, jetzt bewerben, jetzt sichern
    jetzt testen, zum angebot, zum shop, tickets, je m'inscris, s'inscrire, réserver, je réserve, acheter
    commander, j'en profite, postuler, inscríbete, regístrate, comprar, compra, reserva, garanta, acquista
    prenota, registrati, meld je aan, aanmelden, bestel, koop, köp, boka, kup, купить, зарегистрироваться
    записаться, 申し込む, 申込, 申し込み, 購入する, 応募する, 报名, 購買, 购买, 報名, 신청하기, 구매하기
    지원하기
""")

# These open a link that calls on the reader, and names no story.
CALLS = OFFERS | Phrases("""
    get, give, explore, see, view, check out, find, post a, promote, download, send, tell, start
    take the, take our, discover, visit, browse, submit, become, support, please, click, more, all
""")

# These name a section that lists things to read.
LINK_LISTS = Phrases("""
    links, reading, reads, longreads, news, headlines, stories, articles, papers, in brief, briefly, briefs
    roundup, round up, elsewhere, the web, quick hits, what else, tools, resources, releases, picks
    finds, recommended, recommendations, recs, worth, icymi, missed, radar, lesetipps, linktipps, kurz
    meldungen, en bref, à lire, liens, enlaces, lecturas, leituras, letture, in breve, leestips, ссылки
    ニュース, リンク, 链接, 资讯, 뉴스
""")

# These say so from anywhere in a short line.
PAID_FOR = Phrases("brought to you, sponsored by, a message from, our sponsor, our sponsors, is presented by")

ANY_PAID = PAID | PAID_BY | PAID_FOR

# In a heading or a blurb, these ask the reader to attend or to buy.
PITCHES = Phrases("""
    rsvp, join us, limited time, register now, register today, register here
    register for free, save your seat, save your spot, reserve your, get tickets, get your ticket, use code
    use the code, promo code, discount code, your free trial, book a demo, get a demo, try it free
    try it for free, apply now, sign up today, sign up now, off your first, jetzt anmelden, inscrivez vous
    i can help, we can help
""")
