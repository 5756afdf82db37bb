// The server's common messages in Russian, as [pattern, replacement]. Others stay in English.

const STEPS = [
  [/^Collecting.*/, "Сбор источников"],
  [/^Reading.*/, "Чтение"],
  [/^Analysing.*/, "Разбор текстов"],
  [/^(Comparing|Finding|Grouping).*/, "Поиск сюжетов"],
  [/^Storing$/, "Сохранение"],
  [/^Waiting for another.*/, "Ожидание другой команды"],
  [/^(Composing|Ordering).*/, "Составление черновика"],
];

const QUERY_PROBLEMS = [
  [/^this quotation mark has no pair$/, "у кавычки нет пары"],
  [/^a comma is no operator$/, "запятая не служит оператором"],
  [/^a semicolon is no operator$/, "точка с запятой не служит оператором"],
  [/^~ must come right after a phrase$/, "~ ставится сразу после фразы"],
  [/^~ needs a number of words from 0 to (\d+)$/, "после ~ нужно число слов от 0 до $1"],
  [/^\* must end a word$/, "* ставится в конце слова"],
  [/^there is no word here$/, "здесь нет слова"],
  [/^this parenthesis closes nothing$/, "лишняя закрывающая скобка"],
  [/^this parenthesis is never closed$/, "скобка не закрыта"],
  [/^there is no field (.*)$/, "нет поля $1"],
  [/^single quotes make no phrase$/, "одинарные кавычки не образуют фразу"],
  [/^a word is missing after (.*)$/, "после $1 не хватает слова"],
  [/^a word is missing before (.*)$/, "перед $1 не хватает слова"],
  [/^the query is empty$/, "запрос пуст"],
];

const QUERY_HINTS = [
  [/^write a phrase as .*/, 'фраза пишется так: "два слова" или «два слова»'],
  [/^write OR .*/, "ИЛИ означает любое из слов, пробел — оба"],
  [/^write "a b"~3$/, 'пишите "два слова"~3'],
  [/^write a beginning.*/, "напишите начало слова, например нефт*"],
  [
    /^only letters and digits.*/,
    "ищутся только буквы и цифры; чтобы исключить слово, пишите -слово",
  ],
  [/^remove it, or add.*/, "уберите её или добавьте открывающую"],
  [/^add \) after it$/, "добавьте закрывающую"],
  [/^the fields are .*/, "есть поля заголовок и источник; слово с двоеточием возьмите в кавычки"],
  [
    /^add a word; .*/,
    "добавьте слово; чтобы найти само слово И, ИЛИ или НЕ, возьмите его в кавычки",
  ],
  [/^write at least one word$/, "напишите хотя бы одно слово"],
];

const SOURCE_FAULTS = [
  [/^cannot find the host (.*)/, "не найден сервер $1"],
  [/^cannot connect to (?!the proxy)(.*)/, "нет соединения с $1"],
  [/^timed out.*/, "сервер не ответил вовремя"],
  [/^HTTP (\d+)$/, "сервер ответил ошибкой $1"],
  [/^forbidden by robots.txt$/, "сайт запрещает сбор в robots.txt"],
  [/^too many redirects$/, "слишком много перенаправлений"],
  [
    /^found no feed, sitemap or article.*/,
    "по этому адресу нет ни ленты, ни карты сайта, ни статьи",
  ],
  [/^the answer is no longer a feed.*/, "по этому адресу больше нет ленты"],
  [/^the feed is broken.*/, "лента повреждена"],
  [/^(.*): not an http or https address$/, "$1 — не адрес в интернете"],
];

const REFUSALS = [
  [
    /^there are no labels yet.*/,
    "Разметки пока нет: сначала объедините, разделите или перенесите сюжет.",
  ],
  [/^there is no rubric (.*); the draft has.*/, "В черновике нет рубрики $1."],
  [/^there is no story ([^\s;]+).*/, "Сюжета $1 нет."],
  [/^rubrics.toml: two rubrics are named (.*)/, "Рубрика $1 уже есть."],
  [/^Writing PDF needs the 'pdf' extra.*/, "Для PDF установите Svodka с дополнением pdf."],
];

const MAIL_FAULTS = [
  [
    /^cannot send through (.*); `svodka send` tries again$/s,
    "Не удалось отправить через $1. Проверьте раздел [mail] в svodka.toml и повторите.",
  ],
  [
    /^edition \d+ was not sent to (.*)[^]*/,
    "Выпуск отправлен не всем. Сервер не принял письмо для $1",
  ],
  [
    /^.*: put the password of (.*) in the variable (\w+)$/,
    "Запишите пароль почты $1 в переменную окружения $2 и перезапустите Svodka.",
  ],
];

export default [STEPS, QUERY_PROBLEMS, QUERY_HINTS, SOURCE_FAULTS, REFUSALS, MAIL_FAULTS].flat();
