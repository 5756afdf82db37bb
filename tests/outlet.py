"""The pages of a fictional outlet."""

from loopback import article_page, navigation_page

STREETS = ["Садовой", "Лесной", "Речной", "Школьной", "Полевой", "Заводской", "Озёрной"]


def headline(number):
    return f"На {STREETS[number % len(STREETS)]} улице отремонтировали дом № {number}"


def paragraphs(number):
    street = STREETS[number % len(STREETS)]
    return [
        f"В Заречье закончился ремонт дома № {number} на {street} улице. Об этом в понедельник "
        "сообщили в управе района. Работы начались в апреле и продолжались почти полгода.",
        "Строители заменили крышу, утеплили фасад и поставили в подъездах новые окна. По словам "
        "прораба, больше всего времени ушло на трубы, которые не меняли с постройки дома.",
        "«Мы ждали этого ремонта двенадцать лет и уже не верили, что дождёмся», — рассказала "
        "одна из жительниц. Она добавила, что в квартирах сразу стало заметно теплее.",
        "В следующем году в районе собираются обновить ещё семь домов. Их список управа "
        "обещает опубликовать до конца декабря, после того как депутаты утвердят бюджет.",
    ]


def article(number, **options):
    return article_page(headline(number), paragraphs(number), **options)


def articles(numbers):
    return {f"/news/{number}": article(number) for number in numbers}


def teasers(numbers, menu=(), head=""):
    page = navigation_page({f"/news/{number}": headline(number) for number in numbers}, head)
    links = "".join(f'<a href="{link}">Ещё</a>' for link in menu)
    return page.replace("</nav>", f"{links}</nav>")
