"""Pointers: labels such as "Read more", which lead to a story without naming it."""

from inbound.text.phrases import Phrases, Words

LONGEST_POINTER = 8  # words

# These open a pointer.
READ_ON = Phrases("""
    read more, read on, read the, read this, read it, read now, read in, read full, read article, read story
    read post, read here, read our, read my, continue reading, keep reading, learn more, find out more
    see more, view more, view the, view post, view article, view story, view details, more info
    more information, more here, more details, full story, full article, full post, go deeper, check it out
    click here, click for, watch now, watch the, watch here, watch video, listen now, listen to, listen here
    download now, download the, go to, view on, listen on, watch on, open in, weiterlesen, weiter lesen
    mehr erfahren, mehr lesen, mehr dazu, mehr infos, mehr informationen, zum, zur, weitere informationen
    weitere infos, jetzt lesen, jetzt ansehen, jetzt anhören, hier lesen, hier klicken, hier geht, hier geht's
    hier entlang, artikel lesen, beitrag lesen, lesen sie, erfahren sie mehr, lire la suite, lire l'article
    lire plus, lire le, lire notre, je lis, je découvre, en savoir plus, en lire plus, voir plus, cliquez ici
    leer más, lee más, seguir leyendo, sigue leyendo, leer el, leer artículo, ver más, saber más
    más información, leia mais, ler mais, saiba mais, continue lendo, veja mais, clique aqui, leggi tutto
    leggi di più, leggi l, leggi il, continua a leggere, scopri di più, clicca qui, lees meer, lees verder
    lees het, meer lezen, meer informatie, klik hier, läs mer, läs hela, læs mere, les mer, lue lisää
    czytaj więcej, czytaj dalej, dowiedz się, číst dál, číst více, tovább, citește, devamını oku, διαβάστε
    читать далее, читать дальше, читать полностью, узнать больше, читати далі, اقرأ المزيد, קרא עוד, और पढ़ें
    baca selengkapnya, xem thêm, đọc thêm, อ่านต่อ, อ่านเพิ่มเติม, 続きを読む, 続きは, 詳しくは, 詳しく見る
    詳細は, 詳細を見る, もっと見る, もっと読む, 記事を読む, こちら, こちらから, 阅读全文, 阅读更多, 阅读原文
    查看详情, 查看全文, 了解更多, 点击查看, 閱讀全文, 閱讀更多, 繼續閱讀, 더 보기, 더보기, 자세히 보기
    자세히보기, 보러가기, 보러 가기, 읽으러 가기, 읽기, もっとみる, 바로가기, 더 알아보기, 원문 보기
""")

# These are a whole one.
_WHOLE_POINTERS = Phrases("""
    here, this, link, more, read, source, article, story, post, details, watch, listen, download, continue
    open, url, hier, mehr, weiter, lesen, quelle, ici, lire, lien, suite, découvrir, aquí, leer, más, enlace
    fuente, aqui, qui, leggi, continua, meer, här, her, więcej, tutaj, zde, více, здесь, тут, далее, читать
    подробнее, 詳細, 详情, 原文, 链接, 全文, 링크, 여기, 원문
""")


def is_pointer(words: Words) -> bool:
    short = words.count <= LONGEST_POINTER
    return short and (not words.count or _WHOLE_POINTERS.is_all_of(words) or READ_ON.opens(words))
