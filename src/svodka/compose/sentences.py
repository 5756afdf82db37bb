"""What each sentence is good for: news, or the datelines, captions and footers around it."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svodka.arrays import Bools, Ints, best_in_groups, code_points, range_sums, segment_sums
from svodka.compose.cues import Cues
from svodka.compose.enumerations import find_lists
from svodka.compose.headlines import Headlines, choose_headlines
from svodka.compose.sentence_model import Features, Kinds, SentenceModel, features
from svodka.query.asides import find_asides
from svodka.text import Corpus, Form, Lang, Token

_FEWEST_WORDS, _SHORT = 3, 6
_LONGEST_CREDIT = 30
_LONGEST_DATELINE = 9
# How far into a sentence a pronoun still points at the sentence before.
_OPENING_WORDS = 3
# Further on, «также» joins parts of the sentence itself.
_ADDITION_WORDS = 5
# A headline is a title, or one of this many first sentences of news.
_HEADLINE_PLACES = 3
_LONGEST_LABEL, _SHORTEST_LEAD, _LONGEST_LEAD = 5, 5, 42
_LONGEST_POINTER = 25
_LONGEST_FRAGMENT = 8
# With this share of figures, a sentence is a row of a table.
_TABLE_SHARE = 0.5
_GERUND_ENDINGS = ("ав", "ив", "ев", "ув", "яв", "вшись")
# A quotation's speaker is named among this many last words.
_SPEAKER_WORDS = 6
_QUOTED_NAME = re.compile(r"""[«"“][^«»"“”,.!?]{1,35}[»"”] \w""")
# It may end with a quoted name, and one mark may close both.
_QUOTATION = re.compile(r"""[«"“‘'][^«»"“”]+(?: [«"“][^«»"“”]+[»"”]?)?[»"”’'][.!…]*""")
# The cues that the model weighs.
_WEIGHED = (
    *("claim", "report", "teaser", "vague", "statement", "stock", "pointer", "speaker"),
    *("own_voice", "back_references"),
)


@dataclass(frozen=True)
class SentenceRoles:
    """What each sentence of a corpus is good for."""

    corpus: Corpus
    words: Ints
    # The number of sentences of news before it in its article.
    places: Ints
    # Titles, datelines, captions, credits and appeals to subscribe.
    non_news: Bools
    # A whole statement, fit to be quoted in an annotation.
    quotable: Bools
    # Only says who reported or stated the sentence before.
    credits: Bools
    # Recalls earlier events, or leans on a sentence that does.
    background: Bools
    # The nearest sentence, this one or an earlier one, from which this one can be understood.
    anchors: Ints
    # Needs no other sentence, and does not read as going on from one.
    stands_alone: Bools
    has_verb: Bools
    # Says whose words it gives, is a quotation, or has a credit after it.
    sourced: Bools
    # Turns to a side of the news: «Также сообщается…».
    digresses: Bools
    # Has no predicate: «За долги.», «Набрав 190 голосов.»
    fragments: Bools
    # Has the words of a teaser, and does not go on to give the fact.
    teases: Bools
    # Asks, swears, announces a round-up, goes on from another post or is a bare quotation.
    unfit: Bools
    # By the sentence that introduces it, the items of each list.
    lists: dict[int, list[range]]
    in_list: Bools
    cues: Cues
    # What else the rules have found, for the model to weigh.
    signs: tuple[Bools, ...]

    def features(self, sentences: Ints, as_leads: bool = False) -> Features:
        """The sentences as the model sees them; `as_leads` puts each right under a title."""
        own = [self.quotable, self.credits, self.background, self.stands_alone, self.fragments]
        own += [self.teases, self.unfit, self.in_list, *self.signs]
        signs = np.column_stack([sign[sentences] for sign in own])
        is_titled = self.corpus.title_lengths[self.corpus.sentence_articles[sentences]] > 0
        places = self.places[sentences] * (not as_leads)
        return features(self.corpus, sentences, places, is_titled | as_leads, signs)

    def kinds(self, sentences: Ints, as_leads: bool = False) -> Kinds:
        """The model's verdict on the sentences. One in a language it does not know is a fact."""
        kinds = np.array(SentenceModel.shipped().kinds(self.features(sentences, as_leads)))
        is_foreign = self.corpus.languages[self.corpus.sentence_articles[sentences]] == Lang.OTHER
        kinds[0, is_foreign], kinds[1:, is_foreign] = 1, 0
        return Kinds(*kinds)

    @cached_property
    def headline_choice(self) -> Headlines:
        corpus, words = self.corpus, self.words
        # A title is best, then a sentence of news, then one of the first that is no scrap.
        is_early = self.places < _HEADLINE_PLACES
        fitness = 4 * corpus.sentence_in_title + 2 * ~self.non_news
        fitness += (words >= _FEWEST_WORDS) & is_early
        may_lead = self.stands_alone & is_early & ~self.background & ~self.unfit
        may_lead &= ~self.cues.opening("question", "vague") & ~self.cues.within("teaser")
        may_lead &= ~(self.cues.within("finding") & self.teases)
        may_lead &= (words >= _SHORTEST_LEAD) & (words <= _LONGEST_LEAD)
        # One item would pass for a whole round-up, and under a denial a lead may tell the rumour.
        kept = corpus.sentence_articles[
            self.cues.within("round_up", "denial") & corpus.sentence_in_title
        ]
        may_lead &= ~np.isin(corpus.sentence_articles, kept)
        openings, leads = best_in_groups(corpus.sentence_articles, fitness), may_lead.nonzero()[0]
        attributed = self.cues.within("claim", "report")
        return choose_headlines(
            corpus, openings, leads, self.places, self.unfit, attributed, self.kinds
        )

    @property
    def headlines(self) -> Ints:
        """For each article, its title or else the sentence that heads it; -1 if it has no word."""
        return self.headline_choice.listed


def classify_sentences(corpus: Corpus, notices: Bools) -> SentenceRoles:
    """Find the role of every sentence. `notices` marks the sentences that are legal footnotes."""
    starts, articles = corpus.sentence_starts, corpus.sentence_articles
    firsts, words = starts[:-1], np.diff(starts)
    seconds = np.minimum(firsts + 1, starts[1:] - 1)
    in_body, cues = ~corpus.sentence_in_title, Cues(corpus)
    form_flags = corpus.vocabulary.flags.take(corpus.forms)
    held = np.bitwise_or.reduceat(form_flags, firsts)
    has_verb, has_figure = held & Form.VERB != 0, held & Form.NUMBER != 0
    first_flags, second_flags = corpus.flags[firsts], corpus.flags[seconds]
    is_russian = (corpus.languages == Lang.RUSSIAN)[articles]

    finished = np.isin(corpus.sentence_endings, code_points(".!?…。*"))
    # Posts drop their full stops; in an article that has them, a line without one is a heading.
    has_stops = segment_sums(finished & in_body, corpus.article_sentences) > 0
    punctuated = ((corpus.title_lengths > 0) & has_stops)[articles]
    heading = ~finished & punctuated
    verbless = ~has_verb & (is_russian | (words <= _SHORT))

    numbers, openings = np.arange(len(words)), corpus.article_sentences[articles]
    place = numbers - openings
    dated = (held & Form.CALENDAR != 0) & (words <= _LONGEST_DATELINE)
    # After a statement, «Все рады.» is another one.
    leading = range_sums(has_verb & finished & in_body, openings, numbers) == 0
    is_label = (words <= 2) & (leading | ~finished)
    # So is a trail of section names: «Спорт/Фигурное катание».
    is_trail = (second_flags & Token.AFTER_PUNCTUATION != 0) & (words < _LONGEST_LABEL)
    is_label |= leading & is_trail & is_russian
    dateline = (place <= 3) & verbless & (dated | is_label) & punctuated
    # "HOT SPRINGS, Ark." ends in what looks like a full stop.
    dateline |= (place <= 1) & verbless & (first_flags & Token.ALL_CAPS != 0) & punctuated
    labelled = second_flags & Token.OPENING != 0
    caption = cues.opening("captions") & (labelled | heading | (words <= _SHORT))
    caption |= cues.within("picture")
    footer = corpus.boilerplate & ((words <= _SHORT) | ~finished | verbless)
    aside = np.logical_or.reduceat(find_asides(corpus), firsts)
    # So is a repeated sentence with no news after it, however well it is formed.
    news, ends = ~corpus.boilerplate & ~aside, corpus.article_sentences[articles + 1]
    footer |= corpus.boilerplate & (range_sums(news, numbers, ends) == 0)
    attributes = cues.within("claim", "report")
    points = cues.within("pointer") & (words <= _LONGEST_POINTER) & (place > 0)
    aside |= points & ~cues.opening("recall") & ~attributes
    non_news = ~in_body | dateline | caption | footer | aside | notices
    lists, in_list = find_lists(corpus, non_news), np.zeros(len(words), bool)
    for items in lists.values():
        in_list[items[0].start : items[-1].stop] = True

    # A colon or a semicolon belongs to a list, and a question only teases.
    unfinished = np.isin(corpus.sentence_endings, code_points(":;?"))
    # Where other sentences have capitals, one without is a channel's quip or a scrap.
    capitalised = first_flags & Token.CAPITALISED != 0
    uses_capitals = segment_sums(capitalised, corpus.article_sentences) > 0
    lower_case = ~capitalised & (form_flags[firsts] & Form.NUMBER == 0)
    lower_case &= second_flags & Token.NAME == 0
    is_speech = _opens_with_speech(corpus)
    chats = _opens_with(corpus, cues.tokens("own_voice")) & ~is_speech
    scrap = chats | unfinished | (lower_case & uses_capitals[articles]) | (words < _FEWEST_WORDS)
    figures = np.add.reduceat(form_flags & Form.NUMBER != 0, firsts, dtype=np.int32)
    scrap |= (words > _SHORT) & (figures >= _TABLE_SHARE * words)
    # A line of a few words with no verb and no figure is a label or a signature.
    is_stub = verbless & ~finished & (words <= _SHORT) & ~has_figure
    quotable = ~(non_news | corpus.boilerplate | heading | scrap | is_stub | cues.within("obscene"))
    credits = cues.opening("credit", "claim_credit") & (words <= _LONGEST_CREDIT)

    leans = _leans(corpus, cues, is_speech) | in_list | credits
    anchors = _anchors(corpus, leans, non_news)
    stands_alone = quotable & ~leans & ~cues.opening("connective")
    # Outside a quotation, «я» shows a line of an interview.
    stands_alone &= is_speech | ~cues.within("own_voice") | attributes
    unfit = cues.within("obscene") | (corpus.sentence_endings == ord("?"))
    unfit |= cues.within("round_up") & verbless
    # Not «X, а также Y».
    is_addition = cues.tokens("addition") & ~np.roll(cues.tokens("connective"), 1)
    adds = _opens_with(corpus, is_addition, _ADDITION_WORDS) | cues.opening("addition")
    # A post that opens «Петров также заявил…» goes on from one that the reader does not have.
    unfit |= adds & in_body
    unfit |= cues.opening("scene") & ~attributes & in_body
    is_last = range_sums(~non_news, numbers + 1, ends) == 0
    signs = (is_last, leans, is_speech, chats, verbless)
    return SentenceRoles(
        corpus,
        words,
        range_sums(~non_news, openings, numbers),
        non_news,
        quotable,
        credits,
        cues.opening("recall")[anchors],
        anchors,
        stands_alone,
        has_verb,
        attributes | is_speech | (np.roll(credits, -1) & (numbers + 1 < ends)),
        (adds | cues.opening("digression", "stock"))
        & (place > (corpus.title_lengths > 0)[articles]),
        _fragments(corpus, is_russian & verbless & (words <= _LONGEST_FRAGMENT), has_figure),
        _teases(corpus, cues, form_flags & Form.NUMBER != 0),
        unfit | _is_all_quoted(corpus, is_speech & (place == 0)),
        lists,
        in_list,
        cues,
        (*signs, *map(cues.within, _WEIGHED)),
    )


def _opens_with(corpus: Corpus, tokens: Bools, words: int = _OPENING_WORDS) -> Bools:
    """The sentences that have one of the tokens among their first words."""
    firsts, lasts = corpus.sentence_starts[:-1], corpus.sentence_starts[1:] - 1
    return np.any([tokens[np.minimum(firsts + n, lasts)] for n in range(words)], axis=0)


def _fragments(corpus: Corpus, verbless: Bools, has_figure: Bools) -> Bools:
    """The short verbless sentences, unless a figure stands for the verb: «Стоимость — 22 млн»."""
    vocabulary, fragments = corpus.vocabulary, verbless & ~has_figure
    for sentence in np.flatnonzero(verbless & has_figure).tolist():
        form = corpus.forms[corpus.sentence_starts[sentence]]
        flags = vocabulary.flags[form]
        is_gerund = vocabulary.forms[form].endswith(_GERUND_ENDINGS) and not flags & Form.NOUN
        fragments[sentence] = is_gerund or flags & Form.STOP
    return fragments


def _opens_with_speech(corpus: Corpus) -> Bools:
    """The sentences that open with a quotation mark, and not for a name: «Маяк» построит цех."""
    firsts = corpus.sentence_starts[:-1]
    is_quoted = corpus.sentence_spans[:, 0] < corpus.token_spans[firsts, 0]
    following = np.bitwise_or.reduce(
        [corpus.flags.take(firsts + n, mode="clip") for n in (1, 2, 3)]
    )
    sentences = np.flatnonzero(is_quoted & (following & Token.AFTER_PUNCTUATION != 0))
    is_quoted[sentences] = [
        not _QUOTED_NAME.match((corpus.titles if in_title else corpus.texts)[article], begin)
        for article, begin, in_title in zip(
            corpus.sentence_articles[sentences].tolist(),
            corpus.sentence_spans[sentences, 0].tolist(),
            corpus.sentence_in_title[sentences].tolist(),
            strict=True,
        )
    ]
    return is_quoted


def _teases(corpus: Corpus, cues: Cues, is_number: Bools) -> Bools:
    firsts = corpus.sentence_starts[:-1]
    # A blank is filled by what follows a colon, or by a figure. In «"Сейчас у всех". Выявлен новый
    # симптом» the second sentence fills nothing.
    fills = corpus.has(Token.OPENING) & ~cues.tokens("finding")
    fills |= is_number & ~corpus.has(Token.HYPHENATED)
    fills[firsts] = False
    is_blank = (
        cues.within("finding") & cues.within("blank") & ~np.logical_or.reduceat(fills, firsts)
    )
    return (
        cues.within("teaser")
        | ((cues.within("vague") | is_blank) & ~cues.within("statement"))
        | (cues.opening("question") & corpus.sentence_in_title)
    )


def _is_all_quoted(corpus: Corpus, candidates: Bools) -> Bools:
    """Which of some sentences that open with a quotation mark are one quotation."""
    quoted = np.zeros(len(candidates), bool)
    for sentence in np.flatnonzero(candidates).tolist():
        quoted[sentence] = bool(_QUOTATION.fullmatch(corpus.sentence_text(sentence)))
    return quoted


def _leans(corpus: Corpus, cues: Cues, is_speech: Bools) -> Bools:
    """The sentences that cannot be understood without the one before."""
    firsts, ends = corpus.sentence_starts[:-1], corpus.sentence_starts[1:]
    # After a name, a pronoun points at that name: «Петров и его…».
    named = corpus.has(Token.NAME)
    leans = _opens_with(corpus, cues.tokens("back_references") & ~named) & ~named[firsts]
    leans |= cues.within("reference") | cues.opening("sequel")
    speakers = np.flatnonzero(cues.tokens("speaker"))
    sentences = corpus.token_sentences[speakers]
    is_pronoun = corpus.vocabulary.flags[corpus.forms[speakers]] & Form.STOP != 0

    # «В сентябре прошлого года он…»: nothing in the first clause can be meant by its subject.
    breaks = np.flatnonzero(corpus.has(Token.AFTER_PUNCTUATION))
    in_first_clause = ~_any_between(breaks, firsts[sentences] + 1, speakers + 1)
    is_russian = corpus.languages[corpus.sentence_articles[sentences]] == Lang.RUSSIAN
    leans[sentences[is_pronoun & is_russian & in_first_clause]] = True

    # «…, сказал он», «по данным издания»: who that is stands earlier.
    attributes, names = cues.tokens("claim", "report"), np.flatnonzero(named)
    is_cited = np.any([attributes.take(speakers + n, mode="clip") for n in (-2, -1, 1)], axis=0)
    is_named = np.any([named.take(speakers + n, mode="clip") for n in (1, 2)], axis=0)
    is_named &= ~attributes.take(speakers + 1, mode="clip")
    is_alone = is_speech[sentences] | ~_any_between(names, firsts[sentences], speakers)
    leans[sentences[is_cited & (is_pronoun | ~is_named) & is_alone]] = True

    # So does the speaker of a quotation that names none at its end.
    closing = np.maximum(ends - _SPEAKER_WORDS, firsts)
    is_signed = _any_between(names, closing, ends) & cues.within("claim", "report")
    return leans | (is_speech & ~is_signed)


def _any_between(tokens: Ints, begins: Ints, ends: Ints) -> Bools:
    """Whether each range holds one of the ascending tokens."""
    return tokens.searchsorted(ends) > tokens.searchsorted(begins)


def _anchors(corpus: Corpus, leans: Bools, non_news: Bools) -> Ints:
    news = np.flatnonzero(~non_news)
    opens_article = np.diff(corpus.sentence_articles[news], prepend=-1) != 0
    anchors = np.arange(len(leans))
    anchors[news] = np.maximum.accumulate(np.where(leans[news] & ~opens_article, 0, news))
    return anchors
