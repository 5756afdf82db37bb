"""The usual names of a table's columns, for each field from the surest to the least sure.

Case, ё, punctuation and spaces do not count, so "published at" is also publishedAt.
"""

NAMES = {
    "id": """id, article id, news id, doc id, document id, post id, message id, guid, uuid,
        ид, идентификатор, id сообщения, id публикации, id статьи, id новости, id документа""",
    "title": """title, headline, заголовок, заголовок статьи, заголовок новости,
        заголовок сообщения, заголовок публикации, заголовок материала, заголовок документа,
        article title, news title, web title, heading, header, заглавие, название статьи,
        название публикации, название материала, название новости, заголовки, headlines""",
    "text": """text, full text, полный текст, текст, текст сообщения, текст статьи, текст новости,
        текст публикации, текст материала, текст поста, текст документа, текст упоминания,
        body, body text, article text, article body, news text, main text, content text,
        content, содержание, содержимое, контент, raw text, plain text, content html""",
    "url": """url, link, ссылка, article url, web url, permalink, canonical url, href, урл,
        url сообщения, url статьи, url публикации, ссылка на статью, ссылка на публикацию,
        ссылка на сообщение, ссылка на новость, ссылка на материал, ссылка на пост,
        ссылка на оригинал, ссылка на источник, source url, гиперссылка, адрес статьи""",
    "source": """source, сми, название сми, наименование сми, издание, outlet, source name,
        publisher, publication, источник, название источника, наименование источника,
        media outlet, site name, channel, канал, площадка, ресурс, site, сайт, domain, домен""",
    "published": """published, published at, date published, publication date, publish date,
        published date, pub date, дата публикации, дата и время публикации, дата и время,
        дата время, datetime, date and time, дата выхода, опубликовано, date, дата,
        дата сообщения, дата новости, published on, web publication date, date publish,
        timestamp, posted at, posted, created at, created, дата создания""",
    "time": """time, время, время публикации, время выхода, publication time, publish time,
        published time, время сообщения""",
}

# These mean the field only in a table that has none of the names above for it.
LAST_RESORTS = {
    "title": "название, наименование, subject",
    "text": """сообщение, message, новость, статья, article, публикация, пост, post,
        description, описание, summary, аннотация, lead, лид, анонс, abstract, snippet, фрагмент,
        opening text, excerpt, выдержки из текста, краткое содержание, краткое описание""",
}

# The keys under which an object that has a title of its own may hold a list of articles.
COLLECTIONS = ("articles", "items", "news", "data", "results", "posts", "entries", "documents")

# What the last row of a report begins with.
TOTALS = ("итого", "всего", "total")
