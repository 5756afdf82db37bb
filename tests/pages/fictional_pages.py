"""Web pages of a fictional newspaper in a fictional town."""

import json

HEADLINE = "В Зареченске открыли новый мост через реку Тихую"
LEAD = (
    "Движение по переправе запустили на два месяца раньше срока, и теперь дорога с левого берега "
    "в центр занимает десять минут."
)
PARAGRAPHS = [
    "Мост строили три года, и всё это время жители левого берега добирались на работу паромом. "
    "Зимой он не ходил, поэтому им приходилось делать крюк в сорок километров.",
    "По словам главного инженера, пролёты собирали на берегу, а затем надвигали на опоры. Такой "
    "способ позволил не останавливать суда, хотя и потребовал особой точности.",
    "Выступая на открытии, глава города пообещал, что весной по мосту пустят два автобусных "
    "маршрута. Он также добавил, что старый паром передадут музею.",
    "Горожане, с которыми мы поговорили, довольны, но просят поставить на спуске светофор. В "
    "администрации ответили, что этот вопрос рассмотрят до конца года.",
]
ENGLISH_HEADLINE = "Harbour ferry returns to Millbrook after a long winter repair"
ENGLISH_PARAGRAPHS = [
    "The Millbrook ferry carried its first passengers on Monday, four months after it was taken "
    "out of service because engineers had found cracks in its hull.",
    "Commuters said they were relieved, although some of them worried that fares would rise. The "
    "operator has promised that they will stay the same until the autumn.",
    "The repair cost more than the council had expected, and it is now asking whether a second "
    "boat would be cheaper than another winter of replacement buses.",
]
TOPICS = [
    "Библиотека на Садовой улице продлила часы работы",
    "Хоккеисты Зареченска вышли в финал областного кубка",
    "На хлебозаводе запустили линию по выпуску пряников",
    "Школьники собрали робота для уборки снега",
    "В парке высадят двести лип и сорок клёнов",
    "Театр кукол открыл сезон сказкой о маяке",
    "Синоптики обещают городу тёплые выходные",
    "Трамвай номер пять изменит маршрут до весны",
    "Музей получил в дар коллекцию старинных карт",
    "Водоканал заменит трубы в трёх кварталах",
]
MENU = "".join(
    f'<li><a href="/{path}">{name}</a></li>'
    for path, name in [("city", "Город"), ("sport", "Спорт"), ("culture", "Культура")]
)


def page(main, *, title=f"{HEADLINE} — Зареченский вестник", head=""):
    return f"""<!doctype html><html><head><title>{title}</title>{head}</head><body>
    <header><a href="/">Зареченский вестник</a><nav><ul>{MENU}</ul></nav></header>
    <main>{main}</main>
    <footer><p>© Зареченский вестник. Все права защищены. При использовании материалов ссылка
    на издание обязательна.</p></footer></body></html>"""


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def article(*, byline="", body=None, after="", headline=HEADLINE, **options):
    body = paragraphs(PARAGRAPHS) if body is None else body
    main = f"""<article><h1>{headline}</h1>{byline}<div class="lead">{LEAD}</div>
    <div class="article-text">{body}</div></article>{after}"""
    return page(main, **{"title": f"{headline} — Зареченский вестник"} | options)


def english_article(byline="", head="", body=None):
    return f"""<html><head><title>{ENGLISH_HEADLINE} | Millbrook Post</title>{head}</head><body>
    <nav><a href="/news">News</a> <a href="/sport">Sport</a></nav>
    <article><h1>{ENGLISH_HEADLINE}</h1>{byline}{body or paragraphs(ENGLISH_PARAGRAPHS)}</article>
    <footer>Copyright Millbrook Post. All rights reserved.</footer></body></html>"""


def link_list(topics):
    items = (f'<li><a href="/news/{n}">{topic}</a></li>' for n, topic in enumerate(topics))
    return f"<ul>{''.join(items)}</ul>"


def teaser_lead(number):
    return f"{TOPICS[number]}, сообщили в городской администрации в {number + 1}-й день месяца."


def listing(*, lead=teaser_lead, count=10, **options):
    cards = "".join(
        f'<div class="card"><a href="/news/{n}"><img src="{n}.jpg"></a>'
        f'<h2><a href="/news/{n}">{topic}</a></h2><time>0{n % 9 + 1}.03.2024</time>'
        f"<p>{lead(n)}</p></div>"
        for n, topic in enumerate(TOPICS[:count])
    )
    return page(f"<h1>Город</h1>{cards}", title="Город — Зареченский вестник", **options)


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def json_ld(**thing):
    return f'<script type="application/ld+json">{json.dumps(thing)}</script>'
