"""The words that dates are written with, in lower case and with е for ё."""

_MONTH_FORMS = (
    "январь января январе янв january jan",
    "февраль февраля феврале февр фев february febr feb",
    "март марта марте мар мрт march mar",
    "апрель апреля апреле апр april apr",
    "май мая мае may",
    "июнь июня июне июн june jun",
    "июль июля июле июл july jul",
    "август августа августе авг august aug",
    "сентябрь сентября сентябре сент сен september sept sep",
    "октябрь октября октябре окт october oct",
    "ноябрь ноября ноябре нояб ноя november nov",
    "декабрь декабря декабре дек december dec",
)
MONTHS = {form: month for month, forms in enumerate(_MONTH_FORMS, 1) for form in forms.split()}

DAYS_AGO = {"сегодня": 0, "вчера": 1, "позавчера": 2, "today": 0, "yesterday": 1}

_UNIT_FORMS = {
    1: "секунду секунды секунд секунда сек second seconds sec secs s",
    60: "минуту минуты минут минута мин minute minutes min mins m",
    1800: "полчаса",
    3600: "час часа часов ч hour hours hr hrs h",
    86400: "день дня дней дн д сутки суток day days d",
    604800: "неделю недели недель нед week weeks w",
}
UNIT_SECONDS = {form: seconds for seconds, forms in _UNIT_FORMS.items() for form in forms.split()}

# What may stand beside a date without changing its meaning.
_FILLERS = """
    понедельник вторник среда среду четверг пятница пятницу суббота субботу воскресенье
    пн вт ср чт пт сб вс пнд втр срд чтв птн сбт вск
    monday tuesday wednesday thursday friday saturday sunday
    mon tue tues wed thu thur thurs fri sat sun
    г год года в во от по ч дата публикации опубликовано at on the date published posted
"""
FILLERS = frozenset(_FILLERS.split())
